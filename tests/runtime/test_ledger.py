"""Queries and upkeep, through the launcher's own commands."""

import json
import os

import pytest

from tests.support.sandbox import MONDAY, MORE_TIME, payload
from timeaware.runtime import calls
from timeaware.runtime.base.durations import DAY
from timeaware.runtime.store import upkeep


def record(
    box,
    kind="call",
    at=MONDAY,
    session="s",
    agent="pi",
    folder="",
    tool="bash",
    command="ls",
    code=0,
    **environ,
):
    event = {"v": 1, "kind": kind, "session": session, "id": str(at), "folder": str(folder)}
    event["call"] = {
        "tool": tool,
        "args": {"command": command},
        "exit_code": code,
        "duration_ms": 1500,
    }
    box.hook("shim", agent, stdin=event, at=at, **environ)


def query(box, *flags, at=MONDAY + 3600, **environ):
    return [
        json.loads(line)
        for line in box.hook("ledger", "--json", *flags, at=at, **environ).out.splitlines()
    ]


def test_each_filter(box):
    record(box, "prompt")
    record(box, command="git push", code=1)
    record(box, at=MONDAY + 1, tool="Shell")
    record(box, at=MONDAY + 3500, command="pytest")
    before = box.tree()

    def labels(*flags):
        return [row["label"] for row in query(box, *flags)]

    assert labels() == ["git push", "ls", "pytest"]
    assert labels("--failed") == labels("--tool", "git push") == ["git push"]
    assert labels("--tool", "shell") == ["ls"]
    assert labels("--since", "10 min") == labels("--last") == ["pytest"]
    assert labels("--args-hash", calls.describe("bash", {"command": "pytest"}).args_hash) == [
        "pytest"
    ]
    assert labels("--agent", "codex") == []
    assert query(box, "--count", "--tool", "bash") == [2]
    assert os.path.isfile(box.hook("ledger", "--path").out.strip())
    table = box.hook("ledger", "--failed", at=MONDAY + 60).out.splitlines()
    assert table[2].split()[:9] == [
        "12-14",
        "22:50:00",
        "1m",
        "bash",
        "git",
        "push",
        "1.5s",
        "exit",
        "1",
    ]
    assert "ambiguous" in box.hook("ledger", "--since", "10", code=2).err
    assert box.tree() == before


def test_the_default_session_is_the_callers_then_this_folders_then_the_newest(box):
    record(box, session="calling", agent="claude")
    record(box, session="newest", at=MONDAY + 2, folder=box.home)
    assert query(box)[0]["session"] == "newest"
    record(box, session="here", at=MONDAY + 1, folder=box.project)
    assert query(box)[0]["session"] == "here"
    assert query(box, CLAUDE_CODE_SESSION_ID="calling")[0]["session"] == "calling"
    assert (
        query(box, "--session", "new", CLAUDE_CODE_SESSION_ID="calling")[0]["session"] == "newest"
    )
    assert "no sessions match" in box.hook("ledger", "--session", "other", code=1).err


def test_a_torn_line_costs_only_itself(box):
    record(box)
    with open(box.hook("ledger", "--path").out.strip(), "ab") as ledger:
        ledger.write(b'{"v":1,"kind":"ca')
    assert len(query(box)) == 1
    record(box, at=MONDAY + 1)
    assert len(query(box)) == 2


def test_a_table_keeps_outside_text_as_text(box):
    record(box, tool="\x1b[2J→")
    assert "\\x1b[2J" in box.hook("ledger").out


def test_an_idle_ledger_is_compressed_resumed_and_at_last_deleted(box):
    def files():
        return sorted(path.name.partition(".")[2] for path in box.state.glob("sessions/pi-*"))

    for day in 0, 2:
        record(box, at=MONDAY + day * DAY)
        record(box, "prompt", MONDAY + (day + 2) * DAY, agent="other")
        assert files() == ["json", "jsonl.gz"]
    record(box, at=MONDAY + 4 * DAY)
    assert len(query(box, "--agent", "pi")) == 3
    record(box, "prompt", MONDAY + 35 * DAY, agent="other")
    assert files() == []


def expired_sessions(box, count):
    for number in range(count):
        os.utime(box.write(box.state / f"sessions/old-{number:012}.json", "{}"), (1, 1))
    return lambda: len(list(box.state.glob("sessions/old-*")))


def test_upkeep_is_daily_and_bounded(box):
    left = expired_sessions(box, upkeep.MOST_SESSIONS + 50)
    record(box, "prompt")
    assert left() == 50
    record(box, "prompt", MONDAY + 60)
    assert left() == 50


def test_upkeep_stops_when_its_time_is_up(box):
    left = expired_sessions(box, 3)
    command = box.hook_command("claude", limits=f"{MORE_TIME}; upkeep.MOST_SECONDS = -1")
    box.run(command, payload("claude/UserPromptSubmit"))
    assert left() == 2


@pytest.mark.parametrize("flags", [[], ["--count"]])
def test_with_the_ledger_off_there_are_no_rows(box, flags):
    record(box, TIMEAWARE_LEDGER="off")
    assert query(box, *flags) == [0] * len(flags)


def test_upkeep_follows_each_agents_own_retention_and_leaves_strangers_alone(box):
    box.configure(agents={"other": {"retention": "1d"}})
    os.utime(stranger := box.write(box.state / "sessions/mine.json", "{}"), (1, 1))
    record(box)
    record(box, "prompt", MONDAY + 2 * DAY, agent="other")
    assert len(query(box, "--agent", "pi")) == 1 and stranger.exists()


def test_the_table_is_in_the_zone_that_the_agent_gave(box):
    event = {"v": 1, "kind": "call", "session": "s", "zone": "Asia/Tokyo", "call": {"tool": "x"}}
    box.hook("shim", "hermes", stdin=event)
    assert "15:50:00" in box.hook("ledger", TIMEAWARE_TIMEZONE="local").out


def test_a_session_that_cannot_be_deleted_does_not_keep_the_others(box):
    (box.state / "sessions/old-000000000000.jsonl/in the way").mkdir(parents=True)
    for number in range(3):
        os.utime(box.write(box.state / f"sessions/old-{number:012}.json", "{}"), (number, number))
    record(box, "prompt")
    assert [path.stem for path in box.state.glob("sessions/old-*.json")] == ["old-000000000000"]
