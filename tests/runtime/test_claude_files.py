"""What Claude Code leaves on disk. tests/e2e/test_claude_terminal.py holds it to the real one."""

import json
import os

import pytest

from tests.support.sandbox import payload
from timeaware.runtime.base.clock import utc
from timeaware.runtime.base.durations import DAY, HOUR, MINUTE
from timeaware.runtime.sessions import doing
from timeaware.runtime.store.sessions import Session, session_name

from .claude_session import begun

JUNK = ['{"type":"tool_use"', '["tool_use"]', '{"timestamp":3,"type":"tool_use"}']


def row(at, kind, *blocks, **fields):
    return json.dumps({"timestamp": utc(at), "type": kind, "message": {"content": blocks}} | fields)


def stopped_after(box, start, seconds, *more):
    use = {"type": "tool_use", "id": "c", "name": "Bash", "input": {"command": "make"}}
    result = {"type": "tool_result", "tool_use_id": "c"}
    rows = [
        row(start, "assistant", use),
        *more,
        row(start + seconds, "user", result, toolCallEnded="stopped_during_run"),
        row(start + seconds, "user", {"text": "[Request interrupted by user for tool use]"}),
    ]
    return str(box.write("transcript.jsonl", "\n".join([*rows, *JUNK])))


@pytest.mark.parametrize("following", ["UserPromptSubmit", "SessionStart.resume", "Stop"])
def test_escape_is_counted_once_at_whatever_comes_next(box, following):
    session = begun(box)
    path = stopped_after(box, session.now + 1, 40 * MINUTE)
    for turn in "second", "third":
        session.send(following, HOUR, transcript_path=path, prompt_id=turn)
    (call,) = box.rows()
    assert (call["task"], call["outcome"], call["duration_ms"]) == ("make", "interrupted", 2400_000)
    assert [row["ending"] for row in box.rows("turn_end")].count("interrupted") == 1


@pytest.mark.parametrize(("start_is_logged", "duration_ms"), [(True, 60_000), (False, None)])
def test_an_approval_is_not_the_time_of_the_call_that_was_then_stopped(
    box, start_is_logged, duration_ms
):
    session = begun(box)
    session.send("PermissionRequest", 2, tool_input={"command": "make"})
    started = row(session.now + 9 * MINUTE, "call-started", toolUseId="c")
    path = stopped_after(box, session.now - 1, 10 * MINUTE + 1, started if start_is_logged else "")
    session.send("SessionEnd.exit", HOUR, transcript_path=path)
    assert box.rows()[0]["duration_ms"] == duration_ms


def test_a_prompt_with_the_running_turns_id_ends_no_gap(box):
    session = begun(box)
    session.send("UserPromptSubmit", 5, prompt_id="one")
    assert "since" not in session.send("UserPromptSubmit", HOUR, prompt_id="one")
    assert "Up to 1h since" in session.send("UserPromptSubmit", HOUR, prompt_id="two")


@pytest.mark.parametrize(
    ("told", "after", "status"),
    [
        ({"status": "busy"}, HOUR, "working"),
        ({"status": "busy"}, 2 * DAY, "unknown"),
        ({"status": "shell"}, 9, "interrupted"),
        ({"status": "idle", "statusUpdatedAt": 1}, 9, "working"),
        ({"status": "idle", "sessionId": "another"}, 9, "working"),
        ({"status": "waiting", "waitingFor": "input needed"}, 9, "needs-approval"),
        ({"status": "waiting", "waitingFor": "dialog open"}, 9, "working"),
        ({"status": [], "statusUpdatedAt": "soon"}, HOUR, "unknown"),
    ],
)
def test_the_status_file_is_believed_where_it_is_this_turns(box, told, after, status):
    session = begun(box, CLAUDE_PID=os.getpid(), CLAUDE_CONFIG_DIR=box.home / "moved")
    usual = {"sessionId": "s", "statusUpdatedAt": (session.now + 5) * 1000}
    box.write(f"moved/sessions/{os.getpid()}.json", usual | told)
    state = Session(str(box.state), session_name("claude", "s")).load()
    assert doing.status(doing.of(state, "", session.now + after), state) == status


def test_a_long_timers_prompt_is_known_by_its_start(box):
    session, prompt = begun(box), "check " * 300
    session.send("Stop", session_crons=[{"prompt": prompt[:1000] + "… [+800 chars]"}])
    session.prompt(MINUTE, prompt)
    assert [row["human"] for row in box.rows("prompt")] == [True, False]


def test_news_from_a_job_does_not_end_it(box):
    session = begun(box)
    session.send("PostToolUse.backgrounded", 1)
    job = payload("claude/PostToolUse.backgrounded")["tool_response"]["backgroundTaskId"]
    session.prompt(5, f"<task-notification><task-id>{job}</task-id></task-notification>")
    assert session.calls()[0]["outcome"] == "running"
