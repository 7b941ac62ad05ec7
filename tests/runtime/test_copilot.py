"""Copilot CLI's payloads beside its log, for what a real session would take minutes to show."""

import json
import os

import pytest

from tests.support.sandbox import MONDAY, payload, posix_only
from timeaware.runtime.base.clock import utc

SESSION = payload("copilot/postToolUse")["sessionId"]
FOLDER = f".copilot/session-state/{SESSION}"
MAKE = {"command": "make", "description": "step"}
STILL_RUNNING = (
    "a\n<command with shellId: 7 is still running after 30 seconds. The command is still running. "
    "You will be automatically notified when it completes; if you need the command to complete end "
    "your response with no tool calls to wait for the notification. Use stop_bash to stop it.>"
)


def log(box, *entries):
    """Each is its second, its type and its data."""
    written = (
        {"type": kind, "data": data, "timestamp": utc(MONDAY + second)}
        for second, kind, data in entries
    )
    lines = (json.dumps(entry, separators=(",", ":")) + "\n" for entry in written)
    box.write(f"{FOLDER}/events.jsonl", "".join(lines))


def started(second, tool="bash", arguments=MAKE):
    about = {"toolCallId": "c", "toolName": tool, "arguments": arguments}
    return second, "tool.execution_start", about


def send(box, name, second, **changes):
    at = MONDAY + second
    sent = payload(f"copilot/{name}", sessionId=SESSION, timestamp=at * 1000, **changes)
    return box.hook("copilot", name, stdin=sent, at=at).out


def result(box, second, text, tool="bash", arguments=MAKE):
    fields = {"toolName": tool, "toolArgs": arguments, "toolResult": {"textResultForLlm": text}}
    return send(box, "postToolUse", second, **fields)


def job_end(box):
    (row,) = box.rows("call_end")
    return row["outcome"], row["exit_code"], row["duration_ms"]


@pytest.fixture
def job(box):
    log(box, started(0))
    result(box, 30, STILL_RUNNING)
    assert box.rows()[0]["outcome"] == "running"


@pytest.mark.parametrize(("poll_began", "duration"), [(40, 300_000), (300, None)])
def test_a_poll_ends_the_job_and_times_it_only_if_it_waited(box, job, poll_began, duration):
    log(box, started(poll_began, "read_bash", {"shellId": "7"}))
    result(box, 300, "<shellId: 7 completed with exit code 3>", "read_bash", {"shellId": "7"})
    assert job_end(box) == ("failed", 3, duration)
    assert box.rows()[-1]["outcome"] == "ok"


def test_a_job_runs_on_past_a_poll_until_it_is_stopped(box, job):
    result(box, 40, STILL_RUNNING, "read_bash", {"shellId": "7"})
    result(box, 50, "<command with id: 7 stopped>", "stop_bash", {"shellId": "7"})
    assert job_end(box) == ("interrupted", None, 50_000)


@pytest.mark.parametrize(
    ("before", "duration"),
    [
        ((35, "assistant.turn_end"), 300_000),
        ((300, "assistant.turn_end"), None),
        ((35, "tool.execution_start"), None),
    ],
)
def test_a_notification_times_a_job_only_if_copilot_was_idle(box, job, before, duration):
    told = (300, "system.notification", {"kind": {"shellId": "7"}})
    log(box, (*before, {}), told, (300, "assistant.message", {}))
    message = 'Shell command "step" (shellId: 7) has completed successfully.'
    assert not send(box, "notification", 300, notification_type="shell_completed", message=message)
    assert job_end(box) == ("ok", 0, duration)


def test_a_call_is_timed_from_its_approval(box):
    asked = (0, "permission.requested", {"permissionRequest": {"toolCallId": "c"}})
    log(box, started(0), asked, (2700, "permission.completed", {"toolCallId": "c"}))
    assert not send(box, "notification", 0)
    assert "45m since" in result(box, 2704, "<shellId: 0 completed with exit code 0>")
    assert box.rows()[0]["duration_ms"] == 4000


def test_autopilots_prompt_is_no_person(box):
    send(box, "userPromptTransformed", 0)
    prompt = "You have not yet marked the task as complete using the task_complete tool."
    send(box, "userPromptTransformed", 60, prompt=prompt)
    assert [row["human"] for row in box.rows("prompt")] == [True, False]


@posix_only
def test_a_headless_turns_end_is_not_the_sessions_while_its_process_runs(box, job):
    box.write(f"{FOLDER}/inuse.{os.getpid()}.lock", "")
    send(box, "sessionEnd", 40, reason="complete")
    assert box.rows("session_end") == box.rows("call_end") == []


@pytest.mark.parametrize(
    "junk", ['{"type":"abort"}', '{"type":"abort","timestamp":7}', '{"type":"}']
)
def test_a_log_that_cannot_be_read_costs_only_the_duration(box, junk):
    box.write(f"{FOLDER}/events.jsonl", junk)
    assert "Real time" in result(box, 5, "")
    assert box.rows()[0]["duration_ms"] is None
