"""What `sessions` says that a session is doing, and whether that is normal."""

import json
import os
import re

import pytest

from tests.runtime.claude_session import ClaudeSession, begun
from tests.support.sandbox import MONDAY, payload, posix_only
from timeaware.runtime import settings
from timeaware.runtime.base.clock import utc
from timeaware.runtime.base.durations import DAY, HOUR, MINUTE
from timeaware.runtime.base.table import width
from timeaware.runtime.handling import projects
from timeaware.runtime.sessions import session_rows, session_table


@pytest.fixture
def seen(box, monkeypatch):
    """The newest session's row, so long after MONDAY."""

    def row(after):
        monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY + after))
        return box.timeaware("sessions", "--json").json["sessions"][0]

    return row


def usually(box, task, seconds):
    history = projects.history(str(box.project), settings.load(), MONDAY)
    for ago in 2 * HOUR, HOUR:
        history.add(task, "", (MONDAY - ago, seconds, False))


def send(box, kind, at=0, command=None, tool="bash", session="s", **fields):
    about = {"session": session, "folder": str(box.project), "tells_running": True}
    event = {"v": 1, "kind": kind, "human": kind == "prompt", "id": "a", **about, **fields}
    if command is not None:
        event["call"] = {"tool": tool, "args": {"command": command}, **fields.get("call", {})}
    box.hook("shim", "pi", stdin=event, at=MONDAY + at)


def write_rows(box, *rows):
    lines = [json.dumps({"timestamp": utc(MONDAY + at), **row}) + "\n" for at, row in rows]
    return str(box.write("transcript.jsonl", "".join(lines)))


def use(box, call_id, command, reply="m1"):
    block = {"type": "tool_use", "id": call_id, "name": "Bash", "input": {"command": command}}
    message = {"id": reply, "content": [block]}
    return {"type": "assistant", "cwd": str(box.project), "message": message}


def result(call_id):
    block = {"type": "tool_result", "tool_use_id": call_id}
    return {"type": "user", "message": {"content": [block]}}


def claude_with(box, *rows, **environ):
    session = ClaudeSession(box, now=MONDAY, **environ)
    session.send("UserPromptSubmit", transcript_path=write_rows(box, *rows))
    return session


def test_a_running_call_is_named_against_its_usual_time(box, seen):
    usually(box, "make check", 7 * MINUTE)
    send(box, "prompt")
    assert seen(1)["words"] == "thinking"
    send(box, "running", 1, "TOKEN=Zq9secret make check", ago=1)
    row = seen(3 * MINUTE)
    assert (row["words"], row["needs_you"]) == ("make check, 3m of usually 7m", False)
    assert (row["task"], row["task_seconds"], row["usual_seconds"]) == ("make check", 180, 420)
    row = seen(5 * HOUR)
    assert (row["status"], row["words"]) == ("working", "overdue: make check, 5h, usually 7m")
    assert not any(b"Zq9" in path.read_bytes() for path in box.state.glob("sessions/*"))
    send(box, "call", 5 * HOUR, "make check")
    assert seen(5 * HOUR)["words"] == "thinking"


@pytest.mark.parametrize(
    ("command", "after", "words"),
    [
        ("make new", 10 * MINUTE, "make new, 10m"),
        ("make new", HOUR, "overdue: make new, 1h"),
        ("sleep 7200; tail log", HOUR, "sleep, 1h"),
        ("sleep 60 && make check", 65, "make check, 1m10s of usually 20s"),
    ],
)
def test_what_is_overdue_with_no_usual_time_or_beside_a_sleep(box, seen, command, after, words):
    usually(box, "make check", 20)
    send(box, "prompt")
    send(box, "running", 0, command)
    assert seen(after)["words"] == words


def test_a_wait_for_approval_is_not_the_calls_time(box, seen):
    usually(box, "pytest", 20)
    send(box, "prompt")
    send(box, "running", 1, "pytest", ago=1)
    send(box, "wait", 1, id="w")
    assert seen(HOUR)["words"] == "needs approval, 1h"
    send(box, "wait_end", HOUR, id="w")
    assert seen(HOUR + 5)["words"] == "pytest, 5s of usually 20s"


@pytest.mark.parametrize("end", ["running", "turn_end", "prompt"])
def test_a_call_with_no_result_is_not_left_running(box, seen, end):
    send(box, "prompt", id="first")
    send(box, "running", 1, "pytest")
    send(box, end, 5)
    assert seen(9)["task"] is None


def test_where_it_cannot_be_known_it_says_so(box, seen):
    send(box, "prompt", tells_running=False)
    send(box, "call_start", 1, "pytest")
    assert seen(9)["words"] == "working, cannot tell on what"


@posix_only
def test_a_hung_call_stays_in_sight_while_its_agent_lives(box, seen):
    send(box, "prompt", process=os.getpid())
    send(box, "running", 0, "pytest")
    send(box, "prompt", session="perhaps killed")
    send(box, "running", 0, "pytest", session="perhaps killed")
    assert seen(DAY + 4 * HOUR)["words"] == "overdue: pytest, 1d4h"
    assert len(box.timeaware("sessions", "--json").json["sessions"]) == 1
    assert "unknown, last heard of 1d4h ago" in box.timeaware("sessions", "--since", "2d").out


def test_claude_codes_call_is_timed_from_its_start_and_shown_in_its_status_line(box, seen):
    usually(box, "pytest", 1)
    claude_with(
        box,
        (1, use(box, "a", "make")),
        (1, use(box, "b", "pytest")),
        (1, use(box, "c", "make docs")),
        (4, result("a")),
        (5, {"type": "call-started", "toolUseId": "b"}),
    )
    assert seen(20)["words"] == "overdue: pytest, 15s, usually 1s"
    assert (seen(HOUR)["status"], seen(HOUR)["doing"]) == ("working", "overdue")
    line = box.hook("statusline", stdin=payload("claude/statusLine", session_id="s"), at=MONDAY + 6)
    assert line.out == "22:50 | turn 6s | pytest, 1s of usually 1s\n"


def test_an_earlier_turns_unanswered_call_is_not_running(box, seen):
    claude_with(box, (-60, use(box, "a", "make")), (0, {"type": "user"}))
    assert seen(20)["words"] == "thinking"


def test_codexs_command_is_followed_through_its_polls(box, seen):
    def asks(call_id, name, **arguments):
        asked = {"name": name, "call_id": call_id, "arguments": json.dumps(arguments)}
        return {"payload": {"type": "function_call", **asked}}

    def runs_on(call_id):
        said = "Wall time: 10.0 seconds\nProcess running with session ID 7\n"
        return {"payload": {"type": "function_call_output", "call_id": call_id, "output": said}}

    rows = [
        (1, asks("a", "exec_command", cmd="make check")),
        (70, runs_on("a")),  # It waited for approval.
        (71, asks("b", "write_stdin", session_id=7)),
        (81, runs_on("b")),
        (82, asks("c", "write_stdin", session_id=7)),
        (90, {"payload": {"item": {"type": "CommandExecution", "id": "a"}}}),
    ]
    sent = payload("codex/UserPromptSubmit", cwd=str(box.project), transcript_path=write_rows(box))
    box.hook("codex", stdin=sent)
    for written in range(2, 6):
        write_rows(box, *rows[:written])
        assert seen(90)["words"] == "make check, 30s"
    write_rows(box, *rows)
    assert seen(90)["words"] == "thinking"


def test_a_session_that_awaits_its_own_job_does_not_need_you(box, seen):
    session = begun(box, now=MONDAY)
    session.send("PostToolUse.backgrounded", 1, tool_input={"command": "make e2e"}, duration_ms=0)
    job = payload("claude/PostToolUse.backgrounded")["tool_response"]["backgroundTaskId"]
    session.send("Stop", 1, background_tasks=[{"id": job}])
    row = seen(4 * MINUTE)
    assert (row["status"], row["needs_you"]) == ("waiting", False)
    assert row["words"] == "background: make e2e, 4m"
    other = payload("claude/statusLine", session_id="other")
    assert box.hook("statusline", stdin=other, at=MONDAY + 5).out == "22:50\n"
    session.prompt(HOUR)
    session.send("Stop", 1, background_tasks=[{"id": job}])
    assert seen(2 * HOUR)["doing"] == "waiting", "It may be a server."
    usually(box, "make e2e", 3 * HOUR)
    assert seen(2 * HOUR)["words"] == "background: make e2e, 2h of usually 3h"


def test_a_session_that_was_never_prompted_does_not_need_you(box, seen):
    ClaudeSession(box, now=MONDAY).send("SessionStart")
    assert (seen(9)["words"], seen(9)["needs_you"]) == ("not prompted yet", False)


def test_a_question_is_no_approval(box, seen):
    begun(box, now=MONDAY).send("PermissionRequest.question")
    assert (seen(9)["status"], seen(9)["words"]) == ("needs-approval", "asks a question, 9s")
    send(box, "prompt", 10)
    send(box, "running", 10, "", tool="clarify")
    assert (seen(15)["status"], seen(15)["words"]) == ("needs-approval", "asks a question, 5s")


def test_twenty_like_calls_with_the_same_answer_are_polling(box, seen):
    session = begun(box, now=MONDAY)
    for _ in range(19):
        session.run("cat status.json", output="pending")
    session.run("sleep 1")
    assert seen(30)["doing"] == "working"
    session.run("cat status.json", output="pending")
    assert (seen(31)["status"], seen(31)["words"]) == ("working", "polling: cat, 30s")
    session.run("cat status.json", output="done")
    assert seen(31)["doing"] == "working"


def test_esc_that_an_older_claude_code_gives_an_exit_code_is_no_failure(box):
    session = begun(box)
    session.run("make", code=137, output="[Request interrupted by user for tool use]")
    assert session.calls()[0]["outcome"] == "interrupted"


def test_the_table_fits_80_columns_and_keeps_outside_text_as_text(box, seen):
    box.project = box.home / "src" / "修正したプロジェクトの名前\x9b2J"
    box.write(box.project / ".git/HEAD", "ref: refs/heads/fix/a-long-name-for-a-branch\n")
    usually(box, "npm run test:integration", 20)
    send(box, "prompt", session="0123456789")
    send(box, "running", 0, "npm run test:integration", session="0123456789")
    seen(12 * MINUTE)
    rows = session_rows.read(str(box.install), DAY)
    rows[0].terminal = "tmux %12"
    lines = session_table.as_text(rows, with_ended=False, cells=80).splitlines()
    assert max(map(width, lines)) <= 80 and "\x9b" not in lines[1]
    assert re.search(r"overdue: npm .* 12m, usually 20s +tmux %12", lines[1])


def test_typed_in_a_session_it_gives_the_table_to_the_person_alone(box):
    send(box, "prompt")
    sent = payload("claude/UserPromptSubmit", prompt="/timeaware sessions")
    answer = box.hook("claude", stdin=sent).json
    normal, headings, row = answer["reason"].splitlines()
    assert answer["decision"] == "block" and normal.startswith("That is normal")
    assert headings.startswith("AGENT") and row.split()[:3] == ["pi", "s", "thinking"]
    assert box.hook("shim", "pi", stdin={"kind": "sessions"}).json["text"] == f"{headings}\n{row}"
