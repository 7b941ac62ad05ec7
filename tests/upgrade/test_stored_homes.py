"""A home that any release set up and used is read, upgraded, used, and given back."""

import json
import re
from pathlib import Path

import pytest
import tomli

from tests import homes
from tests.learning import transcripts
from tests.support.sandbox import payload, posix_only
from timeaware.runtime.store.formats.key import Key

pytestmark = posix_only
MINUTE, DAY = 60, 86400
CODEX = [".codex/hooks.json", ".codex/config.toml"]
TRANSCRIPT = r"/rollout-|/\.claude/projects/.+\.jsonl"
WIRED = {
    "8501308": ["claude", "codex", "copilot", "gemini", "hermes", "opencode"],
    "c73cfe7": ["claude", "codex", "copilot", "hermes", "openclaw", "opencode", "pi"],
    "9ac2213": ["claude", "codex", "copilot", "hermes", "omp", "openclaw", "opencode", "pi"],
}
UNINSTALLED = {"8501308": "pi", "c73cfe7": "gemini", "9ac2213": "gemini"}


def only(*releases):
    return pytest.mark.parametrize("release", releases)


@pytest.fixture(params=homes.RELEASES)
def release(request):
    return request.param


@pytest.fixture
def stored(box, monkeypatch, release):
    """The package is new, and setup has not run again."""
    monkeypatch.setenv("TIMEAWARE_NOW", str(homes.ASKED))
    return homes.of_release(box, release).unpack()


@pytest.fixture
def upgraded(box, stored):
    box.timeaware("setup", "--yes")
    return stored


@pytest.fixture(params=["stored", "upgraded"])
def either(request, release):
    return request.getfixturevalue(request.param)


def as_far_as(old, new):
    """`new`, less the fields that have been added since `old`."""
    if isinstance(old, dict):
        return {key: as_far_as(old[key], new[key]) for key in old}
    if isinstance(old, list):
        return [as_far_as(*pair) for pair in zip(old, new, strict=True)]
    return new


def fire(box, arguments, sent, at):
    out = box.run(["sh", box.launcher, *arguments], sent, environ={"TIMEAWARE_NOW": at}).out
    assert not (box.state / "errors.log").exists()
    return out


def hook(box, session, event, at, **fields):
    agent = session.partition("-")[0]
    sent = payload(f"{agent}/{event}", session_id=session, cwd=str(box.project), **fields)
    return fire(box, [agent], sent, at)


def shim(box, session, kind, at, **fields):
    sent = {"v": 1, "kind": kind, "session": session, "folder": str(box.project), "can_speak": True}
    return json.loads(fire(box, ["shim", session.partition("-")[0]], sent | fields, at))["text"]


def test_settings_sessions_durations_and_ledgers_read_as_they_did(box, either):
    assert any(name.endswith(".jsonl.gz") for name in either["used"])
    for name, old in either["answers"].items():
        if old.get("settings", {}).get("hourly", {}).get("source") == "default":
            old["settings"]["hourly"]["value"] = False  # The default has changed.
        if name not in ("backups", "durations", "report"):  # An upgrade may add a backup.
            assert as_far_as(old, box.timeaware(*homes.QUERIES[name], "--json").json) == old, name
    for session, old in either["ledgers"].items():
        lines = box.timeaware("ledger", "--session", session, "--json").out.splitlines()
        for row in old:
            for field in filter(row.get, ("args_hash", "part")):
                row[field] = Key(str(box.state)).keyed(row[field])
            if row["exit_code"] == 127:  # Its name may have been part of a value.
                row.update(label=None, task=None)
        assert old and as_far_as(old, list(map(json.loads, lines))) == old


@only("c73cfe7")
def test_durations_and_the_report_have_every_real_run(box, either):
    """A task's parts now count with it, one run gives a figure, and a word not found is no task."""
    durations, report = (either["answers"][name] for name in ("durations", "report"))
    durations["tasks"] = [task for task in durations["tasks"] if task["task"] != "make check"]
    next(task for task in durations["tasks"] if task["task"] == "pytest")["runs"] += 2
    report["projects"][0]["tasks"][0]["median_seconds"] = 4200
    for name, old in ("durations", durations), ("report", report):
        assert as_far_as(old, box.timeaware(name, "--json").json) == old


def test_every_backup_is_listed_and_restores_the_users_file(box, either):
    listed = {each["id"]: each for each in box.timeaware("backups", "--json").json["backups"]}
    backups = either["answers"]["backups"]["backups"]
    assert len(backups) >= 4
    for old in backups:
        assert as_far_as(old, listed[old["id"]]) == old
        box.timeaware("restore", old["id"], "--yes")
        assert Path(old["path"]).read_bytes().decode() == either["original"][old["path"]]["text"]


def test_every_agent_is_current_with_no_consent_and_codex_is_untouched(box, release, upgraded):
    box.program(UNINSTALLED[release], "")  # It is there to be found, but was uninstalled by name.
    status = box.timeaware("status", "--json").json
    states = {agent["id"]: agent["state"] for agent in status["agents"]}
    assert states == dict.fromkeys(WIRED[release], "current")
    assert not status["changed"]
    for path in (box.home / name for name in CODEX):
        assert path.read_bytes().decode() == upgraded["used"][str(path)]["text"]


@pytest.mark.parametrize("setup", [None, [], ["--trust"]], ids=["never", "plain", "trust"])
def test_uninstall_gives_the_bytes_back_and_a_purge_leaves_nothing_of_ours(box, stored, setup):
    transcripts = {
        name: file for name, file in stored["used"].items() if re.search(TRANSCRIPT, name)
    }
    theirs = {Path(name): file for name, file in (stored["original"] | transcripts).items()}
    if setup is not None:
        box.timeaware("setup", "--yes", *setup)
    box.timeaware("uninstall", "--yes")
    left = box.tree(box.home, without_records=True)
    del left[box.home / ".config/timeaware/config.json"]
    assert {path: (f[0].decode(), oct(f[1] & 0o777)) for path, f in left.items() if f} == {
        path: (file["text"], file["mode"]) for path, file in theirs.items()
    }
    box.timeaware("uninstall", "--yes", "--purge")
    around = {folder for path in theirs for folder in path.parents if box.home in folder.parents}
    assert set(box.home.rglob("*")) == set(theirs) | around


@pytest.mark.parametrize(
    ("release", "session", "gap"),
    [
        ("8501308", "claude-old", "4d"),
        ("8501308", "codex-new", "1d1h"),
        ("c73cfe7", "claude-new", "1d"),
        ("c73cfe7", "codex-new", "1d1h"),
        ("9ac2213", "claude-new", "1d"),
        ("9ac2213", "codex-new", "1d1h"),
    ],
)
def test_an_old_session_goes_on_with_its_gap_and_no_second_first_note(box, upgraded, session, gap):
    note = hook(box, session, "UserPromptSubmit", homes.LAST_USED + DAY + 600)
    assert f"Friday 2026-12-18 23:00 -08:00. {gap} since the last activity" in note
    assert "Real time" not in note and "Usually here" not in note and "deadline" not in note
    hook(box, session, "PostToolUse", homes.LAST_USED + DAY + 605)
    calls = len(upgraded["ledgers"][session]) + 1
    assert box.timeaware("ledger", "--session", session, "--count").out == f"{calls}\n"


@only("8501308")
def test_timeline_and_report_show_the_first_releases_sessions(box, either):
    timeline = box.timeaware("timeline", "--session", "claude-old").said
    assert "pytest" in timeline and "1m30s" in timeline and "22:50" in timeline
    (project,) = box.timeaware("report", "--json").json["projects"]
    assert (project["folder"], project["sessions"]) == (str(box.project), 3)
    assert project["active_seconds"] == 3 * 209
    assert project["tool_seconds"] == pytest.approx(2 * 90, abs=1)  # Codex gave no durations.


@only("8501308")
def test_consent_to_new_hooks_keeps_the_old_trust(box, upgraded):
    box.timeaware("setup", "--yes", "--trust")
    config = box.home / ".codex/config.toml"
    old, new = tomli.loads(upgraded["used"][str(config)]["text"]), tomli.loads(config.read_text())
    assert as_far_as(old, new) == old != new


@only("c73cfe7", "9ac2213")
def test_a_session_is_told_all_that_it_was_owed(box, upgraded):
    note = shim(box, "hermes-owed", "prompt", homes.LAST_USED - 414 * MINUTE, human=True)
    for owed in (
        "Summary covers the time up to Thursday 2026-12-17 12:52.",
        "3h since the last activity",
        "Changed since: `api.py`; git HEAD moved.",
        "Still running: `npm run dev`, started 3h5m ago.",
        "In the background, cargo test took 2m.",
        "failed the same way 3h5m ago (2 times): cargo test",
    ):
        assert owed in note


@only("c73cfe7")
def test_a_session_in_mid_turn_keeps_its_deadline_and_is_told_nothing_twice(box, upgraded):
    """It was told of an edit and of its time unattended, and still waits for an approval."""
    call = {"tool": "bash", "args": {"command": "true"}, "duration_ms": 10, "exit_code": 0}
    at = homes.LAST_USED - 218 * MINUTE
    note = shim(box, "opencode-busy", "call", at, call=call, ends_waits=True)
    assert note == "[timeaware] 19:12. 1d5h left until the deadline of Friday 2026-12-18 23:50."


@only("c73cfe7", "9ac2213")
def test_a_gap_counts_from_an_event_that_was_missed(box, upgraded):
    """The state last heard of the session at 19:00, and missed an event at 19:10."""
    note = shim(box, "opencode-busy", "prompt", homes.LAST_USED, human=True)
    assert "22:50. 3h40m since the last activity" in note


@only("c73cfe7")
def test_the_projects_durations_and_edits_are_told(box, upgraded):
    first = shim(box, "pi-another", "prompt", homes.ASKED, human=True)
    assert "pytest 2m, `npm run e2e` 1h10m (one run), cargo test 2m, npm run build 3m." in first
    resumed = shim(box, "pi-old", "prompt", homes.ASKED, human=True)
    assert "3d since the last activity" in resumed and "Changed since: git HEAD moved." in resumed
    assert "Another session (Pi) edited `notes.md` 5h5m ago." in resumed


@only("c73cfe7", "9ac2213")
def test_codexs_calls_are_not_counted_again(box, upgraded):
    log = {"transcript_path": str(box.home / ".codex/sessions/rollout-1.jsonl")}
    call = {"tool_use_id": "exec-unheard", "tool_input": {"command": "pytest -q"}}
    hook(box, "codex-new", "UserPromptSubmit", homes.ASKED, **log)
    hook(box, "codex-new", "PostToolUse", homes.ASKED + 5, **call, **log)
    hook(box, "codex-new", "Stop", homes.ASKED + 10, **log)
    assert box.timeaware("ledger", "--session", "codex-new", "--count").out == "2\n"


@only("c73cfe7", "9ac2213")
@pytest.mark.parametrize("session", ["pi-old", "pi-new"], ids=["compressed", "plain"])
def test_a_timeline_shows_every_kind_of_row(box, stored, session):
    timeline = box.timeaware("timeline", "--session", session).said
    for row in (
        "prompt from you",
        "note [timeaware]",
        "FAILED bash, 10ms, exit 127",
        "wait 40s",
        "npm run build, 3m, ok, in the background",
        "the history was summarised",
        "the turn ended",
        "the session ended",
    ):
        assert row in timeline


@only("c73cfe7")
def test_the_status_line_knows_the_recent_sessions(box, upgraded):
    sent = payload("claude/statusLine", session_id="claude-new", cwd=str(box.project))
    assert "2 others need you" in fire(box, ["statusline"], sent, homes.LAST_USED + 30)


@only("9ac2213")
def test_usual_times_carry_over_and_are_told(box, upgraded):
    old = {task["task"]: task for task in upgraded["answers"]["durations"]["tasks"]}
    new = {task["task"]: task for task in box.timeaware("durations", "--json").json["tasks"]}
    assert {"pytest", "go test"} <= old.keys() and "tox" not in new
    for task, figures in old.items():
        assert new[task]["median_seconds"] == figures["median_seconds"], task
        assert new[task]["last_run_at"] == figures["last_run_at"], task
    first = shim(box, "pi-another", "prompt", homes.ASKED, human=True)
    assert "pytest 2m" in first and "go test 3m" in first


@only("9ac2213")
def test_the_report_has_every_session_and_its_time(box, either):
    (old,) = either["answers"]["report"]["projects"]
    (new,) = box.timeaware("report", "--json").json["projects"]
    for figure in "folder", "sessions", "active_seconds", "tool_seconds":
        assert new[figure] == old[figure], figure


@only("9ac2213")
def test_the_deadline_for_all_still_runs(box, upgraded):
    first = shim(box, "pi-another", "prompt", homes.ASKED, human=True)
    assert "1h55m left until the deadline of Friday 2026-12-18 00:50" in first


@only("9ac2213")
def test_nothing_is_learnt_twice_and_a_forgotten_task_stays_forgotten(box, either):
    def tasks():
        return [task["task"] for task in box.timeaware("durations", "--json").json["tasks"]]

    (result,) = box.timeaware("learn", "claude", "--json").json["agents"]
    assert (result["files_read"], result["sessions"], result["calls"]) == (1, 0, 0)
    transcripts.Claude(box, "unread", now=homes.LAST_USED - DAY).turn("tox", 300)
    assert box.timeaware("learn", "claude", "--json").json["agents"][0]["calls"] == 1
    assert "go test" in tasks() and "tox" not in tasks()


@only("9ac2213")
def test_a_session_is_told_of_the_branch_and_the_usual_time_that_it_was_owed(box, upgraded):
    note = shim(box, "omp-hurried", "prompt", homes.ASKED, human=True)
    assert "ruff check 40s" in note and "`main`" in note
