"""Approvals, interruptions and timers: who is waiting for whom."""

import os

import pytest

from tests.support.sandbox import MONDAY
from timeaware.runtime.base.durations import HOUR, MINUTE
from timeaware.runtime.calls import describe, job_end
from timeaware.runtime.core.context import FileSnapshot
from timeaware.runtime.core.event import Event
from timeaware.runtime.sessions import doing

from . import day as core
from .claude_session import begun

QUIET = {"interval": "off", "hourly": False, "midnight": False}


def bash(command, seconds=None, **fields):
    milliseconds = None if seconds is None else seconds * 1000
    call = describe("Bash", {"command": command}, duration_ms=milliseconds, success=True)
    vars(call).update(fields)
    return call


def status(day):
    return doing.status(doing.of(day.state, "", day.now), day.state)


def test_an_approval_is_a_gap_and_the_persons_input_and_gets_no_answer(box):
    session = begun(box)
    assert session.send("PermissionRequest", 5) == ""
    note = session.run("touch f1", 45 * MINUTE + 2, took=3)
    assert note.endswith("45m since the last activity; what you saw may be out of date.")
    (wait,) = box.rows("wait")
    assert (wait["started_at"][11:19], wait["at"][11:19]) == ("06:00:05", "06:45:04")
    assert session.run("ls", 15 * MINUTE) == "No user input for 15m."


def test_where_nobody_attends_nobody_is_waited_for(box):
    session = begun(box, CLAUDE_CODE_SESSION_ATTENDED="0")
    session.send("PermissionRequest", 5)
    assert session.run("touch f1", 20 * MINUTE) == "No user input for 20m."


def test_an_approval_by_rule_is_no_input():
    day = core.begun(**QUIET)
    day.event("wait", 14 * MINUTE, call=bash("make"))
    assert day.event("call", MINUTE, call=bash("make", 59.9)) == "No user input for 15m."


def test_a_call_beside_it_does_not_end_a_wait_but_a_later_one_does():
    day = core.begun(**QUIET)
    day.event("wait", call=bash("rm x"))
    day.event("call", 30, call=bash("ls", 30))
    assert status(day) == "needs-approval"
    day.event("call", 30, call=bash("pwd", 1))
    assert status(day) == "working"


def test_a_subagents_wait_is_not_the_time_of_the_call_that_started_it():
    day = core.begun(**QUIET)
    day.event("wait", 10, subagent="a", call=bash("make"))
    day.event("call", 20 * MINUTE, subagent="a", call=bash("make", 1))
    assert day.call(5, tool="Agent", took=20 * MINUTE + 15) == ""


@pytest.mark.parametrize("tool", ["exit_plan_mode", "plan_exit", "AskUserQuestion"])
def test_a_plan_or_question_is_the_persons_time(tool):
    assert core.begun(**QUIET).call(20 * MINUTE, tool=tool, took=20 * MINUTE) == ""


def test_a_duration_that_holds_a_wait_is_not_recorded_as_the_calls(box):
    call = {"tool": "bash", "duration_ms": 600_000, "includes_wait": True, "success": True}
    for kind, at in ("prompt", 0), ("wait", 1), ("call", 601):
        sent = {"v": 1, "kind": kind, "session": "s", "call": call if kind == "call" else None}
        box.hook("shim", "test", stdin=sent, at=MONDAY + at)
    assert box.rows()[0]["duration_ms"] is None and box.rows("wait")[0]["exact"] is False


def test_a_timers_prompt_is_no_person_and_is_kept_only_as_a_hash(box):
    session = begun(box)
    session.send("Stop", session_crons=[{"prompt": "check hunter2"}])
    session.prompt(10 * MINUTE, "check hunter2")
    assert session.run("ls", 5 * MINUTE) == "No user input for 15m."
    assert [row["human"] for row in box.rows("prompt")] == [True, False]
    assert not any(b"hunter2" in path.read_bytes() for path in box.state.glob("sessions/*"))


def test_an_interruption_that_is_heard_of_late_is_no_gap_and_its_edit_no_strangers():
    day, path = core.begun(**QUIET), os.path.abspath("/project/a.py")
    day.event(
        "call",
        call=describe("Read", {"path": path}),
        snapshot=FileSnapshot(files={path: (0, 0, "1")}),
    )
    then = {"agent": "test", "session": "s1", "at": day.now + 40 * MINUTE}
    earlier = (
        Event(kind="call", call=bash("make", 40 * MINUTE, outcome="interrupted"), **then),
        Event(kind="turn_end", ending="interrupted", **then),
    )
    edited = FileSnapshot(files={path: (day.now + 60, 0, "2")})
    note = day.prompt(40 * MINUTE + HOUR, earlier=earlier, snapshot=edited)
    assert note.endswith(". 1h since the last activity; what you saw may be out of date.")
    assert day.prompt(1, earlier=earlier) == "" and status(day) == "working"


def test_after_a_turn_with_no_known_end_a_gap_is_only_a_bound():
    day = core.begun(**QUIET)
    assert ". Up to 1h since" in day.prompt(HOUR, hides_interruptions=True)
    assert day.prompt(HOUR, joins_turn=True) == ""
    day.event("turn_end")
    assert ". 1h since" in day.prompt(HOUR, hides_interruptions=True)


def test_of_two_questions_the_second_stays_open_while_the_first_call_runs():
    day = core.begun()
    day.event("wait", id="first")
    day.event("wait", id="second")
    day.event("wait_end", 10 * MINUTE, id="first")
    day.event("call", 5, id="c", call=bash("make", 5), ends_waits=True)
    assert status(day) == "needs-approval"
    day.event("wait_end", id="second")
    assert status(day) == "working"


def test_a_session_that_moves_to_a_server_is_not_ended_by_its_first_process():
    day = core.Day()
    day.prompt(process=4321)
    assert day.state.process
    day.prompt(HOUR)
    assert day.state.process is None


def test_a_refused_subagent_that_has_ended_waits_no_longer():
    day = core.begun(**QUIET)
    day.event("turn_end")
    day.event("wait", 5, subagent="a", call=bash("rm x"))
    day.event("job_end", 60, call=job_end("a", success=True))
    assert status(day) == "waiting"


def test_a_resumed_session_has_waited_since_it_was_resumed():
    day = core.begun(**QUIET)
    day.event("turn_end")
    day.event("start", 72 * HOUR)
    assert doing.waiting_since(doing.of(day.state, "", day.now + 5), day.state) == day.now


@pytest.mark.parametrize(
    ("command", "counts"),
    [
        ("sudo make", False),
        ("cd a && sudo -E make", False),
        ("make", True),
        ("make no-sudo a", True),
    ],
)
def test_a_wait_for_hermes_sudo_password_is_no_usual_time(box, command, counts):
    call = {"tool": "terminal", "args": {"command": command}, "result": {"exit_code": 0}}
    sent = {"kind": "call", "session": "s", "call": {**call, "duration_ms": 40_000}}
    box.hook("shim", "hermes", stdin=sent)
    assert [(row["outcome"], row["counts"]) for row in box.rows()] == [("ok", counts)]


@pytest.mark.parametrize(
    ("in_doubt", "end", "counts"),
    [(10, {}, True), (200, {}, False), (200, {"duration_ms": 9}, True)],
)
def test_a_job_counts_unless_much_of_its_time_may_be_a_wait(box, in_doubt, end, counts):
    begins = {"tool": "exec", "args": {"command": "make"}, "cut_short": "running"}
    begins |= {"duration_ms": 1000 * in_doubt, "includes_wait": True}
    ends = {"exit_code": 0, "end_is_reported": True, **end}
    for kind, call, at in ("call", begins, 0), ("job_end", ends, 300):
        sent = {"kind": kind, "session": "s", "call": {"job": "j", **call}}
        box.hook("shim", "test", stdin=sent, at=MONDAY + at)
    assert [row["counts"] for row in box.rows("call_end")] == [counts]
