"""Queries and upkeep, through the launcher's own commands."""

import json
import os

import pytest

from tests.support.sandbox import MONDAY
from timeaware.runtime import calls
from timeaware.runtime.base import files
from timeaware.runtime.base.clock import utc
from timeaware.runtime.store.formats.key import Key
from timeaware.runtime.store.formats.ledger import Ledger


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
    assert labels(
        "--args-hash",
        Key(str(box.state)).keyed(calls.describe("bash", {"command": "pytest"}).args_hash),
    ) == ["pytest"]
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
    assert "needs a unit" in box.hook("ledger", "--since", "10", code=2).err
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


@pytest.mark.parametrize("damage", [b"", b"1", b"[]", b"{},{}", b'{"a": [', b"]}", b"\xff", b"\0"])
def test_a_damaged_line_costs_only_itself_among_many(box, damage):
    ledger = Ledger(str(box.folder / "s"), Key(str(box.state)))
    rows = [{"v": 1, "kind": "note", "at": utc(at), "text": '},{"v":1,\n'} for at in range(250)]
    ledger.append(rows[:150])
    files.append(ledger.file, damage + b"\n")
    ledger.append(rows[150:])
    assert list(ledger.read()) == rows


def test_a_table_keeps_outside_text_as_text(box):
    record(box, tool="\x1b[2J→")
    assert "\\x1b[2J" in box.hook("ledger").out


@pytest.mark.parametrize("flags", [[], ["--count"]])
def test_with_the_ledger_off_there_are_no_rows(box, flags):
    record(box, TIMEAWARE_LEDGER="off")
    assert query(box, *flags) == [0] * len(flags)


def test_the_table_is_in_the_zone_that_the_agent_gave(box):
    event = {"v": 1, "kind": "call", "session": "s", "zone": "Asia/Tokyo", "call": {"tool": "x"}}
    box.hook("shim", "hermes", stdin=event)
    assert "15:50:00" in box.hook("ledger", TIMEAWARE_TIMEZONE="local").out
