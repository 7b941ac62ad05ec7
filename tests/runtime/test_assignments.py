"""A deadline or a hurry that came with a task ends with that task, and both at the same moment."""

import pytest

from tests.support.sandbox import MONDAY, MORE_TIME_FOR_STATUS, payload
from timeaware.runtime.alerts.caller import Caller
from timeaware.runtime.base.durations import MINUTE

from .claude_session import ClaudeSession, begun
from .test_deadline_sessions import cleared, typed

JOB = "btask0001"  # as in the captured payloads


class Assigned(ClaudeSession):
    """A session that got `deadline 30m` and `hurry` at 22:50, each with a task."""

    def __init__(self, box, earlier_job=""):
        super().__init__(box, now=MONDAY - MINUTE)
        if earlier_job:
            self.prompt()
            self.start_job(earlier_job)
            self.send("Stop.background")
        self.now = MONDAY
        self.prompt(0, "/timeaware deadline 30m fix the tests")
        self.prompt(0, "/timeaware hurry and the docs")

    def start_job(self, command):
        response = {"backgroundTaskId": JOB}
        call = {"tool_input": {"command": command}, "duration_ms": 10, "tool_response": response}
        self.send("PostToolUse", 5, **call)

    def start_subagent(self):
        response = {"status": "async_launched", "agentId": JOB}
        self.send("PostToolUse", 5, tool_name="Agent", duration_ms=10, tool_response=response)

    @property
    def holds(self):
        sent = payload("claude/statusLine", session_id=self.name)
        line = self.box.hook("statusline", stdin=sent, at=self.now, limits=MORE_TIME_FOR_STATUS).out
        has_deadline = " left" in line or "deadline passed" in line
        assert has_deadline == ("hurry" in line)
        return has_deadline


def test_a_task_done_in_time_rings_no_bell_and_makes_no_later_task_late(box, monkeypatch):
    def bells():
        monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY + 30 * MINUTE))
        (box.state / "alerts.json").unlink(missing_ok=True)  # as if nobody had called yet
        found = Caller(str(box.install), is_watch=True).due({str(box.state)})
        return [alert for alert in found if alert.kind == "deadline"]

    session = ClaudeSession(box, now=MONDAY)
    assert "30m left" in session.prompt(0, "/timeaware deadline 30m fix the tests")
    session.run("ls", 10 * MINUTE)
    assert bells(), "as long as the task is not done"
    session.send("Stop")
    assert not bells()
    assert session.prompt(23 * MINUTE, "a new task") == ""


def test_a_model_that_would_still_count_down_hears_once_that_both_are_over(box):
    session = Assigned(box)
    session.send("Stop", 10 * MINUTE)
    told = session.prompt(MINUTE)
    assert told == "The deadline of 23:20 is off. The user no longer asks for speed."
    assert session.run("ls", 9 * MINUTE) == session.prompt(11 * MINUTE) == ""


def test_a_late_task_hears_that_it_is_late_and_the_next_does_not(box):
    session = Assigned(box)
    assert "passed 2m ago" in session.run("make", 32 * MINUTE, took=32 * MINUTE)
    assert session.holds
    session.send("Stop")
    assert not session.holds and "deadline" not in session.prompt(MINUTE)


PAUSES = {
    "an approval": lambda session: session.send("PermissionRequest", 5),
    "a question": lambda session: session.send("PermissionRequest.question", 5),
    "Esc": lambda session: (
        session.send("Stop", 5, hook_event_name="Interrupt"),
        session.prompt(5, "no, the others"),
    ),
    "an API error": lambda session: (session.send("StopFailure", 5), session.prompt(5)),
    "a prompt in mid-turn": lambda session: session.prompt(5, "and the types"),
    "a subagent's end": lambda session: session.send("Stop", 5, agent_id="child"),
    "an answer that another hook refuses": lambda session: (
        session.send("Stop", 5, prompt_id="turn"),
        session.run("ls", 5, prompt_id="turn"),
    ),
    "a summary": lambda session: session.send("SessionStart.compact", 5),
    "a restart": lambda session: (
        session.send("SessionEnd.exit", 5),
        session.send("SessionStart.resume", 5),
        session.prompt(5),
    ),
}


@pytest.mark.parametrize("pause", PAUSES)
def test_only_an_answer_ends_the_task(box, pause):
    session = Assigned(box)
    PAUSES[pause](session)
    assert session.holds
    session.send("Stop", 5)
    assert not session.holds


def test_neither_a_late_result_nor_a_later_turn_opens_the_task_again(box):
    session = Assigned(box)
    session.send("Stop", 60, prompt_id="turn")
    session.run("ls", 5, took=30, prompt_id="turn")
    assert not session.holds
    session.send("UserPromptSubmit", 5, prompt_id="next")
    session.run("ls", 5, prompt_id="next")
    assert not session.holds


@pytest.mark.parametrize("command", ["pytest", "python train.py", None])
def test_a_job_or_a_subagent_holds_the_task_until_the_turn_that_it_wakes(box, command):
    session = Assigned(box)
    session.start_job(command) if command else session.start_subagent()
    session.send("Stop.background", 5)
    assert session.holds
    assert "15m left until 23:20" in session.send("UserPromptSubmit.task_completed", 15 * MINUTE)
    session.prompt(5, "a word in mid-turn")
    assert session.holds
    session.send("Stop", 5)
    assert not session.holds


@pytest.mark.parametrize(("command", "holds"), [("pytest", True), ("nc -l 8000", False)])
def test_a_prompt_beside_a_job_ends_the_task_unless_the_job_is_sure_to_end(box, command, holds):
    session = Assigned(box)
    session.start_job(command)
    session.send("Stop.background", 5)
    session.prompt(MINUTE)
    assert session.holds == holds


@pytest.mark.parametrize("command", ["npm run dev", "uvicorn app:app", "tsc --watch"])
def test_a_server_holds_no_task(box, command):
    session = Assigned(box)
    session.start_job(command)
    session.send("Stop.background", 5)
    assert not session.holds


def test_an_earlier_tasks_job_holds_no_task(box):
    session = Assigned(box, earlier_job="pytest")
    session.send("Stop.background", 5)
    assert not session.holds


def test_a_new_deadline_outlives_the_task_that_its_prompt_ends(box):
    session = Assigned(box)
    session.start_job("nc -l 8000")
    session.send("Stop.background", 5)
    told = session.prompt(50, "/timeaware deadline 10m the next thing")
    assert told == "10m left until 23:01. The user no longer asks for speed."


def test_clear_drops_an_unfinished_task(box):
    assert cleared(box, Assigned(box), "next").prompt().endswith("Real time.")
    assert "Hurry" not in typed(box, "/timeaware", session_id="next")["reason"]


@pytest.mark.parametrize("line", ["30m", "--all 30m fix the tests"])
def test_a_deadline_with_no_task_or_for_all_sessions_outlives_the_turn(box, line):
    session = ClaudeSession(box, now=MONDAY)
    session.prompt(0, "/timeaware deadline 1h fix the docs")
    typed(box, f"/timeaware deadline {line}")
    session.send("Stop", 10 * MINUTE)
    assert "The deadline of 23:20 passed 3m ago" in session.prompt(23 * MINUTE)


def test_a_deadline_from_a_terminal_or_a_new_variable_is_not_the_finished_tasks(box):
    session = begun(box, now=MONDAY)
    for number, again in enumerate(["terminal", "variable"]):
        session.prompt(0, f"/timeaware deadline 30m task {number}")
        session.send("Stop", 5)
        if again == "terminal":
            box.hook("deadline", "2h", at=session.now)
        else:
            session.environ["TIMEAWARE_DEADLINE"] = "2h"
        assert "2h left" in session.prompt(5)
