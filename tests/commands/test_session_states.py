"""What `sessions` says beside servers and subagents, and how it tells sessions apart."""

import os

import pytest

from tests.runtime.claude_session import begun
from tests.support.sandbox import MONDAY
from timeaware.runtime.base.durations import HOUR, MINUTE

from .test_sessions import claude_with, result, seen, send, use, write_rows  # noqa: F401

SUBAGENT = {"status": "async_launched", "agentId": "child"}


@pytest.fixture
def row(seen):  # noqa: F811
    return seen


def start_job(session, command):
    job = {"backgroundTaskId": "job"}
    session.send("PostToolUse", 1, tool_input={"command": command}, tool_response=job)


def start_subagent(session, **changes):
    session.send("PostToolUse", 1, tool_name="Agent", tool_response=SUBAGENT, **changes)


def is_busy(box, **more):
    """Writes Claude Code's status file, and gives the environment of its hooks."""
    told = {"sessionId": "s", "status": "busy", "statusUpdatedAt": MONDAY * 1000, **more}
    box.write(f".claude/sessions/{os.getpid()}.json", told)
    return {"CLAUDE_PID": os.getpid()}


@pytest.mark.parametrize(("command", "after"), [("npm run dev", 5), ("node app.js", 16 * MINUTE)])
def test_a_dev_server_does_not_hide_a_finished_turn(box, row, command, after):
    session = begun(box, now=MONDAY)
    start_job(session, command)
    session.send("Stop", 1, background_tasks=[{"id": "job"}])
    assert (row(after)["doing"], row(after)["needs_you"]) == ("waiting", True)


def test_a_subagent_shows_beside_a_dev_server_and_is_overdue_once_silent(box, row):
    session = begun(box, now=MONDAY)
    start_job(session, "npm run dev")
    start_subagent(session)
    session.send("Stop", 1, background_tasks=[{"id": "job"}, {"id": "child"}])
    assert row(10 * MINUTE)["words"] == "background: a subagent, 10m"
    session.send("PostToolUse.subagent", 10 * MINUTE, agent_id="child")
    assert row(20 * MINUTE)["doing"] == "background"
    assert row(50 * MINUTE)["words"] == "overdue: a subagent, 50m"


def test_a_request_that_gets_no_answer_shows_its_age(box, row):
    claude_with(box, (1, use(box, "a", "make")), (2 * MINUTE, result("a")), **is_busy(box))
    assert row(2 * MINUTE + 59)["words"] == "thinking"
    assert (row(20 * MINUTE)["doing"], row(20 * MINUTE)["words"]) == ("thinking", "thinking, 18m")


def test_esc_is_not_lost_beside_a_subagent(box, row):
    said = [{"type": "text", "text": "[Request interrupted by user for tool use]"}]
    rows = [
        (2, use(box, "a", "make")),
        (9, {**result("a"), "toolCallEnded": "stopped_during_run"}),
        (9, {"type": "user", "message": {"content": said}}),
    ]
    session, transcript = claude_with(box, **is_busy(box)), {"transcript_path": write_rows(box)}
    start_subagent(session, **transcript)
    write_rows(box, *rows)
    session.send("PostToolUse.subagent", 20, agent_id="child")
    assert row(30)["words"] == "interrupted, 21s"
    session.send("UserPromptSubmit", 20, prompt_id="next", **transcript)
    assert [call["outcome"] for call in session.calls() if call["task"] == "make"] == [
        "interrupted"
    ]
    assert [each["ending"] for each in box.rows("turn_end")] == ["interrupted"]
    assert row(50)["doing"] == "thinking"


def test_the_overview_counts_a_build_in_the_background(box, row):
    session = begun(box, now=MONDAY)
    start_job(session, "make e2e")
    session.send("Stop", 1, background_tasks=[{"id": "job"}])
    assert row(MINUTE)["doing"] == "background"
    assert "0 sessions waiting for you, and 1 at work" in box.timeaware().said


def test_a_session_shows_the_name_that_the_person_gave_it_and_its_deadline(box, row):
    claude_with(box, **is_busy(box, name="project-ea", nameSource="derived"))
    assert row(1)["name"] is None
    is_busy(box, name="fix the parser", nameSource="user", status="waiting")
    box.hook("deadline", "1h")
    assert (row(HOUR - 60)["name"], row(HOUR - 60)["deadline_seconds"]) == ("fix the parser", 60)
    assert "s fix the parser needs approval, 59m 1m left" in box.timeaware("sessions").said
    assert box.hook("statusline").out == '22:50 | claude "fix the parser" in project needs you\n'
    send(box, "prompt", 7, title="notes")
    assert row(8)["name"] == "notes"
