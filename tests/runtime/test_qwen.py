"""Where Qwen Code departs from Claude Code's format."""

import pytest

from tests.support.sandbox import MONDAY, payload

REPORT = (
    "Command: {command}\nDirectory: (root)\nOutput: {output}\nError: (none)\n"
    "Exit Code: {code}\nSignal: (none)\nProcess Group PGID: {group}"
)


def send(box, name, after=0, **changes):
    sent = payload(f"qwen/{name}", session_id="s", **changes)
    return box.hook("qwen", stdin=sent, at=MONDAY + after).out


def test_the_prompt_event_after_tools_is_no_prompt(box):
    assert send(box, "SessionStart") == send(box, "UserPromptSubmit.after-tools") == ""
    assert "Real time" in send(box, "UserPromptSubmit", submitted_prompt=None)
    assert [row["human"] for row in box.rows("prompt")] == [True]


@pytest.mark.parametrize(
    ("command", "output", "code", "outcome"),
    [
        ("cat log", "Error: (none)\nExit Code: 9", 0, "ok"),
        ("grep x file", "(empty)", 1, "unknown"),
        ("pytest | tail -1", "1 failed, 7 passed in 3.02s", 0, "failed"),
    ],
)
def test_a_commands_output_is_told_from_the_report_around_it(box, command, output, code, outcome):
    report = REPORT.format(command=command, output=output, code=code, group=7)
    send(box, "PostToolUse", tool_input={"command": command}, tool_response={"llmContent": report})
    assert [(row["exit_code"], row["outcome"]) for row in box.rows()] == [(code, outcome)]


def test_a_file_that_reads_like_a_report_is_only_text(box):
    text = "Command timed out after 1ms\nError: (none)\nExit Code: 9"
    send(box, "PostToolUse", tool_name="read_file", tool_response={"llmContent": text})
    assert [(row["exit_code"], row["outcome"]) for row in box.rows()] == [(None, "ok")]


def test_a_process_group_hides_no_repeat(box):
    for group in 1, 2:
        error = REPORT.format(command="false", output="bad", code=3, group=group)
        said = send(box, "PostToolUseFailure", group, error=error, tool_use_id=str(group))
    assert "Same call failed the same way" in said


def test_an_approval_ends_when_its_call_starts(box):
    send(box, "PermissionRequest")
    assert send(box, "PreToolUse", 90) == ""
    (wait,) = box.rows("wait")
    assert wait["exact"] and wait["at"] == "2026-12-15T06:51:30.000Z"


def test_an_interrupted_call_ends_its_turn_once(box):
    send(box, "UserPromptSubmit")
    for _scope in "user", "project":
        assert send(box, "PostToolUseFailure", is_interrupt=True, error="cancelled") == ""
    assert [row["outcome"] for row in box.rows()] == ["interrupted"]
    assert [row["ending"] for row in box.rows("turn_end")] == ["interrupted"]
