"""Asking for speed: by the setting, by a typed command, and from a terminal."""

import json
import os

import pytest

from tests.support.sandbox import MONDAY, payload
from timeaware.runtime.base.durations import MINUTE

from .claude_session import ClaudeSession, begun
from .day import Day
from .test_deadline_sessions import cleared, typed

SENTENCE = (
    "The user is waiting for this: a right result sooner is worth more than the same result later."
)
ENDED = "The user no longer asks for speed."


def test_the_setting_is_told_once_to_each_context_and_again_after_a_summary():
    day = Day(hurry=True)
    assert day.prompt() == f"Monday 2026-12-14 22:50 -08:00. {SENTENCE}"
    assert day.call() == day.event("turn_end") == day.prompt() == ""
    assert [day.call(subagent="a"), day.call(subagent="a")] == [f"22:50. {SENTENCE}", ""]
    for loss in "compaction", "rewind":
        day.event(loss)
        assert day.call().endswith(SENTENCE) and day.call() == day.call(subagent="a") == ""


def test_each_context_that_heard_of_it_hears_once_of_its_end():
    day = Day(hurry=True)
    day.prompt(), day.call(subagent="a")
    day.settings.hurry = False
    assert [day.call(subagent=name) for name in "aab"] == [ENDED, "", "22:50"]
    day.event("compaction")
    assert day.prompt().endswith(ENDED), "the summary may have kept the sentence"
    assert day.prompt() == ""


def test_with_a_task_it_is_told_for_each_such_task_and_the_task_is_not_stored(box):
    session = begun(box, now=MONDAY)
    answer = typed(box, "/timeaware hurry fix the tests")
    assert answer["systemMessage"] == "Hurry is on for this task." and "decision" not in answer
    assert answer["hookSpecificOutput"]["additionalContext"] == f"[timeaware] {SENTENCE}"
    assert session.run("ls") == session.send("Stop") == ""
    assert session.prompt(5, "/timeaware Hurry: now the docs") == SENTENCE
    session.send("Stop", 5)
    assert [session.prompt(5), session.prompt(5)] == [ENDED, ""]
    stored = b"".join(path.read_bytes() for path in box.state.rglob("*") if path.is_file())
    assert b"the tests" not in stored


def test_a_line_that_two_scopes_deliver_is_told_once(box):
    session = begun(box, now=MONDAY)
    line = "/timeaware hurry fix the tests"
    assert SENTENCE in json.dumps(typed(box, line))
    assert SENTENCE not in json.dumps(typed(box, line)) and session.run("ls") == ""


@pytest.mark.parametrize(("on", "off"), [("", "off"), (" up!", "OFF."), (" true", "false")])
def test_with_no_task_it_holds_until_it_is_off(box, on, off):
    assert typed(box, f"/timeaware hurry{on}")["reason"].endswith("Hurry is on for this session.")
    session = ClaudeSession(box, now=MONDAY)
    assert session.prompt().endswith(SENTENCE)
    assert session.prompt(5, "/timeaware hurry with this") == SENTENCE
    for event in "Stop", "SessionEnd.exit", "SessionStart.resume":
        session.send(event, 5)
    assert session.prompt(5) == "" and "Hurry is on" in typed(box, "/timeaware")["reason"]
    assert typed(box, f"/timeaware hurry {off}")["reason"].endswith("is off for this session.")
    assert session.prompt(5) == ENDED


def test_off_outranks_the_setting_and_a_task_outranks_off(box):
    box.configure(hurry=True)
    session = begun(box, now=MONDAY)
    typed(box, "/timeaware hurry off")
    assert session.run("ls") == ENDED
    assert session.prompt(5, "/timeaware hurry off-by-one in the parser") == SENTENCE
    session.send("Stop")
    assert session.prompt(5) == ENDED
    assert ClaudeSession(box, "another").prompt().endswith(SENTENCE)


@pytest.mark.parametrize(
    ("line", "fix"),
    [("off and take your time", "separate lines"), ("--all fix it", "config hurry true")],
)
def test_a_line_in_doubt_sets_nothing_and_is_shown_back(box, line, fix):
    said = typed(box, f"/timeaware hurry {line}")["reason"]
    assert fix in said and said.endswith(f"You typed: hurry {line}")
    assert ClaudeSession(box).prompt().endswith("Real time.")


@pytest.mark.parametrize("line", ["/timeaware hurrying is bad", "hurry up", "/timeaware why hurry"])
def test_other_prompts_ask_for_nothing(box, line):
    assert ClaudeSession(box).prompt(0, line).endswith("Real time.")


def test_it_survives_clear_and_reaches_no_other_session(box):
    first = begun(box, now=MONDAY, CLAUDE_PID=os.getpid())
    typed(box, "/timeaware hurry")
    assert SENTENCE not in ClaudeSession(box, "beside", now=MONDAY, CLAUDE_PID=4242).prompt()
    assert cleared(box, first, "second").prompt().endswith(SENTENCE)


def test_the_setting_for_one_agent_the_variable_and_a_projects_file(box):
    box.write(box.project / ".timeaware.json", {"hurry": True})
    box.configure(agents={"pi": {"hurry": True}})
    prompt = {"kind": "prompt", "session": "s", "can_speak": True, "folder": str(box.project)}
    assert SENTENCE in box.hook("shim", "pi", stdin=prompt).out
    assert ClaudeSession(box).prompt().endswith("Real time.")
    assert ClaudeSession(box, "script", TIMEAWARE_HURRY="1").prompt().endswith(SENTENCE)


@pytest.mark.parametrize(("platform", "is_told"), [("cli", True), ("telegram", False)])
def test_a_gateways_variable_is_no_sessions(box, platform, is_told):
    prompt = {"kind": "prompt", "session": "s", "can_speak": True, "platform": platform}
    note = box.hook("shim", "hermes", stdin=prompt, TIMEAWARE_HURRY="1").json["text"]
    assert note.endswith(SENTENCE if is_told else "Real time.")


def test_a_machines_lock_holds_against_the_command(box):
    box.write(box.install / "config.json", {"locked": ["hurry"]})
    answer = typed(box, "/timeaware hurry fix the tests")
    assert "locked off" in answer["systemMessage"] and SENTENCE not in json.dumps(answer)


def test_a_terminal_turns_it_on_and_off_and_the_status_line_shows_it(box):
    def line():
        return box.hook("statusline", stdin=payload("claude/statusLine", session_id="s")).out

    assert "config hurry true" in box.hook("hurry", code=1).err
    session = begun(box, now=MONDAY - MINUTE)
    said = f"claude session s in {box.project}\nHurry is on for this session.\n"
    assert box.hook("hurry").out == said and line() == "22:50 | turn 1m | hurry\n"
    assert session.run("ls") == SENTENCE
    assert "is off" in box.timeaware("hurry", "off", "--session", "s").out and "hurry" not in line()
    assert session.run("ls") == ENDED
    begun(box, "another", now=MONDAY)
    assert "2 sessions are open" in box.hook("hurry", code=1).err
