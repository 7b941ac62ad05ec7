"""Gemini CLI's payloads beside its transcript."""

import json

import pytest

from tests.support.sandbox import MONDAY, payload
from timeaware.runtime.adapters import gemini
from timeaware.runtime.adapters.gemini import shells
from timeaware.runtime.base.clock import utc
from timeaware.runtime.core.state import State


def transcript(box, second, kind, content):
    message = {"id": "m", "timestamp": utc(MONDAY + second), "type": kind, "content": content}
    return str(box.write("chat.jsonl", json.dumps(message) + '\n{"$set":{}}\n{"id":"torn'))


def send(box, name, second, **changes):
    sent = payload(f"gemini/{name}", session_id="s", **changes)
    return box.hook("gemini", stdin=sent, at=MONDAY + second).out


def test_esc_at_a_question_is_learned_of_at_the_next_prompt(box):
    send(box, "BeforeAgent", 0)
    send(box, "Notification", 5)
    path = transcript(box, 600, "info", "Request cancelled.")
    assert "-08:00. 1h since" in send(box, "BeforeAgent", 4200, transcript_path=path)
    assert [row["ending"] for row in box.rows("turn_end")] == ["interrupted"]
    assert [row["at"] for row in box.rows("wait")] == [utc(MONDAY + 600)]


@pytest.mark.parametrize(("last_heard", "failed"), [(101, True), (200, False)])
def test_an_error_that_the_turn_went_on_from_is_no_status(box, last_heard, failed):
    path = transcript(box, 100, "error", "[API Error: 429]")
    assert (
        bool(gemini.observe(State(status_file=path, last_activity=MONDAY + last_heard))) == failed
    )


def test_a_killed_command_has_failed():
    said = "Output: (empty)\nSignal: 9\nProcess Group PGID: 20776"
    result = shells.result(f"<untrusted_context>\n{said}\n</untrusted_context>")
    assert (result.success, result.exit_code) == (False, None)


def test_only_the_listed_commands_that_have_exited_end():
    listing = (
        "- [PID 1] RUNNING: `echo (Exit Code: 1)`\n"
        "- [PID 2] EXITED: `make\ntest` (Exit Code: 0)\n"
        "- [PID 3] EXITED: `make` (Exit Code: 0) (Signal: 9)"
    )
    ends = shells.listed_ends(listing)
    assert [(end.job, end.outcome) for end in ends] == [("2", "ok"), ("3", "failed")]


@pytest.mark.parametrize("has_asked", [False, True])
def test_a_call_that_asked_for_no_approval_has_a_sure_time(box, has_asked):
    call = {"tool_input": {"command": "make"}, "cwd": str(box.project)}
    send(box, "BeforeTool", 0, **call)
    if has_asked:
        send(box, "Notification", 1)
    send(box, "AfterTool", 90, **call)
    assert [row["counts"] for row in box.rows()] == [not has_asked]
