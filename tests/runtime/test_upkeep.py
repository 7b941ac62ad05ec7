"""Upkeep deletes only what is surely past its retention, and loses nothing to a kill."""

import gzip
import json
import os
import random
from types import SimpleNamespace

import pytest

from tests.support.sandbox import MONDAY, MORE_TIME, payload, posix_only
from timeaware.runtime import calls, settings
from timeaware.runtime.base import clock
from timeaware.runtime.base.durations import DAY
from timeaware.runtime.core.event import Event
from timeaware.runtime.handling import handler
from timeaware.runtime.handling.surroundings import Hook
from timeaware.runtime.store import sessions, upkeep
from timeaware.runtime.store.history import History

FILE = ".config/timeaware/config.json"


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    monkeypatch.setattr(upkeep, "MOST_SECONDS", 60)


def happen(box, day, kind, session, agent="pi", command="make"):
    """What the hook does, in this process, since these tests play many days."""
    now = MONDAY + day * DAY
    os.environ["TIMEAWARE_NOW"] = str(now)
    call = calls.describe("Bash", {"command": command}, duration_ms=90_000, exit_code=0)
    event = Event(agent=agent, kind=kind, session=session, folder=str(box.project))
    event.id, event.call = os.urandom(4).hex(), call if kind == "call" else None
    chosen = settings.load(agent, str(box.install), str(box.project))
    hook = Hook(event=event, payload_hash=event.id, settings=chosen, install=str(box.install))
    handler.handle(hook)
    if kind == "prompt" and chosen.enabled:
        upkeep.run_if_due(chosen.state_folder, hook.install, now)
    return event.id


def use(box, days, agent="claude"):
    for day in days:
        happen(box, day, "prompt", f"day {day}", agent)


def session(box, name="old", agent="pi"):
    return sessions.Session(str(box.state), sessions.session_name(agent, name))


def calls_in(box, name="old"):
    return [row["tool_use_id"] for row in session(box, name).ledger.read() if row["kind"] == "call"]


def kept(box):
    """Whether the old session's ledger is there, and whether its run is."""
    everything = settings.resolve([("test", "", {"retention": "off"})])
    return bool(calls_in(box)), bool(list(History(str(box.project), everything, 0).tasks()))


def test_with_daily_use_it_goes_a_day_or_two_after_its_retention(box):
    happen(box, 0, "call", "old")
    use(box, range(25, 32))
    assert kept(box) == (True, True)
    use(box, [32])
    assert kept(box) == (False, False)
    assert not list(box.state.glob("sessions/*pi-*")) and not list(box.state.glob("projects/*"))


def test_after_a_long_jump_it_waits_for_four_more_days_of_use(box):
    use(box, range(-5, 0))
    happen(box, 0, "call", "old")
    use(box, range(40, 44))
    assert kept(box) == (True, True)
    use(box, [44])
    assert kept(box) == (False, False)


@pytest.mark.parametrize("wrong", [[365], [25], [365, 366, 367], [365, 730, 1095, 1460, 1825]])
def test_a_clock_that_runs_ahead_for_a_while_deletes_nothing(box, wrong):
    happen(box, 0, "call", "old")
    use(box, range(1, 10))
    for day in wrong:
        happen(box, day, "call", "ahead")
        use(box, [day])
    use(box, range(10, 18))
    assert kept(box) == (True, True)
    runs = History(str(box.project), settings.load(), MONDAY).runs("make")[""]
    assert len(runs) == 1 + len(wrong)


def test_what_was_recorded_by_a_clock_set_back_is_kept_as_long_as_the_rest(box):
    use(box, range(5))
    happen(box, -400, "prompt", "old")
    happen(box, -400, "call", "old")
    use(box, range(5, 20))
    assert kept(box) == (True, True)
    use(box, range(33, 40))
    assert kept(box) == (False, False)


@pytest.mark.parametrize(
    "content",
    [
        '{"retention": "off",}',
        '{"retention": "1y"}',
        '{"retention": "6 months"}',
        '{"retention": "6m"}',
        '{"retention": "Forever"}',
        '{"retention": "never"}',
        '{"retention": 365}',
        '{"retension": "90d"}',
        '{"keep_days": 90}',
        '{"agents": {"pi": {"retention": "1y"}}}',
        '{"agents": {"pi": {"retention": "a year"}}}',
        '{"agents": {"pii": {"retention": "1y"}}}',
        "",
    ],
)
@pytest.mark.parametrize("whose", ["user", "machine"])
def test_a_longer_retention_or_a_doubt_keeps_everything(box, content, whose):
    happen(box, 0, "call", "old")
    box.write(FILE if whose == "user" else box.install / "config.json", content)
    use(box, range(40, 48))
    assert kept(box) == (True, True)


def test_a_retention_in_one_agents_environment_governs_that_agents_data_alone(box, monkeypatch):
    monkeypatch.setenv("TIMEAWARE_RETENTION", "off")
    happen(box, 0, "call", "old")
    monkeypatch.delenv("TIMEAWARE_RETENTION")
    happen(box, 30, "call", "recent")
    monkeypatch.setenv("TIMEAWARE_RETENTION", "1d")
    use(box, range(40, 48))
    assert kept(box) == (True, True) and calls_in(box, "recent")
    assert not os.path.exists(session(box, "day 40", "claude").state_file)


@pytest.mark.parametrize(("seconds_a_prompt", "prompts_a_day"), [(60, 1), (-1, 20)])
def test_a_projects_runs_last_as_long_as_a_session_with_its_own_retention(
    box, monkeypatch, seconds_a_prompt, prompts_a_day
):
    """With no time to spare, each prompt does one step of the round."""
    monkeypatch.setattr(upkeep, "MOST_SECONDS", seconds_a_prompt)
    monkeypatch.setenv("TIMEAWARE_RETENTION", "50d")
    happen(box, 0, "call", "old")
    monkeypatch.delenv("TIMEAWARE_RETENTION")
    use(box, sorted([*range(43, 49)] * prompts_a_day))
    assert kept(box) == (True, True)
    use(box, sorted([*range(49, 54)] * prompts_a_day))
    assert kept(box) == (False, False)


def test_each_agent_has_its_own_retention_and_strangers_are_left_alone(box):
    box.configure(agents={"claude": {"retention": "1d"}})
    os.utime(stranger := box.write(box.state / "sessions/mine.json", "{}"), (1, 1))
    happen(box, 0, "call", "old")
    use(box, range(8))
    assert kept(box) == (True, True) and stranger.exists()
    assert not os.path.exists(session(box, "day 0", "claude").state_file)


def test_a_newer_releases_session_is_never_deleted(box):
    happen(box, 0, "call", "old")
    os.utime(box.write(session(box).state_file, {"v": 2}), (1, 1))
    use(box, range(40, 48))
    assert calls_in(box)


def test_an_idle_ledger_is_compressed_and_a_resumed_session_adds_to_it(box):
    for day in 0, 2:
        happen(box, day, "call", "old")
        use(box, [day + 2])
        endings = sorted(path.name.partition(".")[2] for path in box.state.glob("sessions/pi-*"))
        assert endings == ["json", "jsonl.gz"]
    happen(box, 4, "call", "old")
    assert len(calls_in(box)) == 3


def expired_sessions(box, count):
    use(box, range(-5, 0))
    for number in range(count):
        os.utime(box.write(box.state / f"sessions/a-{number:012}.json", "{}"), (1, 1))
    return lambda: len(list(box.state.glob("sessions/a-*.json")))


def test_each_prompt_does_a_share_until_the_days_round_is_done(box):
    left, counts = expired_sessions(box, 3), []
    for number in range(3):
        sent = payload("claude/UserPromptSubmit", prompt=str(number))
        box.hook("claude", stdin=sent, limits=f"{MORE_TIME}; upkeep.MOST_SECONDS = -1")
        counts.append(left())
    assert counts == [2, 1, 0]
    use(box, [0])
    os.utime(box.write(box.state / "sessions/z-000000000000.json", "{}"), (1, 1))
    use(box, [0.5])
    assert (box.state / "sessions/z-000000000000.json").exists()


def test_one_prompt_migrates_many_sessions_and_looks_at_no_others(box, monkeypatch):
    """Here only a look at a session's file takes time, so the machine's speed does not matter."""
    row = {"kind": "call", "args_hash": "a" * 12}
    ledgers = [box.write(box.state / f"sessions/a-{n:012}.jsonl", row) for n in range(300)]
    looks, stat = [], os.stat
    monkeypatch.setattr(os, "stat", lambda path, **how: looks.append(path) or stat(path, **how))
    monkeypatch.setattr(upkeep, "time", SimpleNamespace(monotonic=lambda: len(looks)))
    monkeypatch.setattr(upkeep, "MOST_SECONDS", len(ledgers))
    upkeep.run_if_due(str(box.state), str(box.install), MONDAY)
    migrated = [path for path in ledgers if row["args_hash"] not in path.read_text()]
    assert 5 <= len(migrated) < len(ledgers)


def test_a_session_that_cannot_be_deleted_does_not_keep_the_others(box):
    left = expired_sessions(box, 3)
    (box.state / "sessions/a-000000000000.jsonl/in the way").mkdir(parents=True)
    use(box, [0])
    assert left() == 1


KILL_AT = """
import os
def counted(action, left=[{number}]):
    def act(*arguments, **options):
        left[0] -= 1
        return action(*arguments, **options) if left[0] else os._exit(9)
    return act
os.replace, os.unlink = counted(os.replace), counted(os.unlink)
"""


@posix_only
def test_a_hook_killed_at_any_step_of_upkeep_leaves_each_row_once(box):
    for number in range(1, 100):
        day = 4 * number
        rows = [happen(box, day, "call", str(number))]
        limits = f"{MORE_TIME}; exec({KILL_AT.format(number=number)!r})"
        sent = payload("claude/UserPromptSubmit")
        ran = box.hook(
            "claude", stdin=sent, at=MONDAY + (day + 1.5) * DAY, limits=limits, code=None
        )
        assert calls_in(box, str(number)) == rows
        rows.append(happen(box, day + 1.5, "call", str(number)))
        assert calls_in(box, str(number)) == rows
        use(box, [day + 3])
        assert calls_in(box, str(number)) == rows
        if ran.code == 0:
            break
    assert 8 < number < 99


def test_names_that_an_earlier_release_kept_for_a_word_not_found_leave_the_disk(box):
    happen(box, 0, "call", "old")
    row = {
        **next(session(box).ledger.read()),
        **{"label": "Zq9secret", "task": "Zq9secret", "outcome": "failed", "exit_code": 127},
    }
    del row["counts"]
    lines = [json.dumps({**row, "tool_use_id": name}).encode() + b"\n" for name in "ab"]
    box.write(session(box).ledger.compressed_file, gzip.compress(lines[0]))
    with open(session(box).ledger.file, "ab") as ledger:
        ledger.write(lines[1])
    History(str(box.project), settings.load(), MONDAY).add("Zq9secret", "", (MONDAY, 0.01, True))
    before = calls_in(box)
    assert "Zq9secret" not in box.hook("ledger", "--json").out
    use(box, [0])
    for path in filter(os.path.isfile, box.state.rglob("*")):
        content = path.read_bytes()
        assert b"Zq9secret" not in (gzip.decompress(content) if path.suffix == ".gz" else content)
    assert calls_in(box) == before and len(before) == 3 and kept(box) == (True, True)


DAMAGE = [
    lambda text: text[:-1] + ",}",
    lambda text: text[: len(text) // 2],
    lambda text: "",
    lambda text: text.replace("retention", "retetnion"),
    lambda text: text.replace("d", ""),
    lambda text: f"// mine\n{text}",
    lambda text: f"[{text}]",
]


@pytest.mark.parametrize("seed", range(12))
def test_no_damage_in_any_order_loses_a_row_inside_the_retention_last_set(box, seed):
    chance, owed, day, days = random.Random(seed), {}, 0, 30
    for step in range(70):
        day += chance.choice([0.1, 1, 1, 1, 3])
        action = chance.random()
        if action < 0.06:
            days = chance.choice([10, 45, 400])
            box.configure(retention=f"{days}d")
        elif action < 0.12:
            box.write(FILE, chance.choice(DAMAGE)(json.dumps({"retention": f"{days}d"})))
        elif action < 0.2:
            box.configure(retention=f"{days}d")
        elif action < 0.35:
            records = sorted([*box.state.glob("upkeep"), *box.state.glob("sessions/*.json")])
            for path in chance.sample(records, min(2, len(records))):
                path.write_bytes(chance.choice([b"", b"{", b'{"days": [1, 2, 3, 4, 5]}']))
                os.utime(path, (1, 1))
        elif action < 0.5:
            use(box, [day + chance.choice([-400, -20, 5, 20, 45, 365, 3650])])
        name = f"s{step // 3}"
        call = happen(box, day, "call", name)
        if call in calls_in(box, name):
            owed[call] = name, day
        use(box, [day])
        owed = {call: (name, at) for call, (name, at) in owed.items() if day - at <= days}
        there = {
            call for name in {name for name, _ in owed.values()} for call in calls_in(box, name)
        }
        assert there >= set(owed), clock.utc(MONDAY + day * DAY)


def test_rows_are_not_doubled_when_the_plain_ledger_outlives_two_compressions(box, monkeypatch):
    rows = []
    for _ in range(3):
        rows.append(happen(box, 0, "call", "old"))
        with monkeypatch.context() as patch:
            patch.setattr(os, "unlink", lambda path: None)
            session(box).ledger.compress()
        assert calls_in(box) == rows


def test_newer_rows_are_not_put_behind_a_damaged_archive(box):
    happen(box, 0, "call", "old")
    use(box, [2])
    archive = box.state / session(box).ledger.compressed_file
    archive.write_bytes(archive.read_bytes()[:-20])
    newer = happen(box, 2, "call", "old")
    use(box, [4])
    archive.unlink()  # as its error says to
    assert calls_in(box) == [newer]
