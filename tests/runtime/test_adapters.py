"""Captured payloads through a real hook process."""

import json

import pytest

from tests.support.sandbox import MONDAY, TESTS, payload
from timeaware.runtime.calls import describe


def send(box, name, at=MONDAY, agent=None, **changes):
    agent = agent or name.split("/")[0]
    arguments = [name.split("/")[1].split(".")[0]] if agent == "copilot" else []
    out = box.hook(agent, *arguments, stdin=payload(name, **changes), at=at).out
    return json.loads(out) if out else None


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("claude/PostToolUse", ("Bash", "echo", 47, True, None)),
        ("claude/PostToolUse.no-match", ("Bash", "grep", 60, True, None)),
        ("claude/PostToolUse.backgrounded", ("Bash", "echo", 2014, None, None)),
        ("claude/PostToolUseFailure", ("Bash", "echo", 26, False, 3)),
        ("claude/PostToolUseFailure.read", ("Read", None, 17, False, None)),
        ("codex/PostToolUse.exit3", ("Bash", "echo", None, None, None)),
        ("codex/PostToolUse.apply_patch", ("apply_patch", None, None, True, None)),
        ("codex/PostToolUse.mcp", ("mcp__m__t", None, None, True, None)),
        ("cursor/postToolUse.built", ("Shell", "echo", 41, True, 0)),
        ("cursor/postToolUseFailure.built", ("Shell", "false", 39, False, None)),
        ("gemini/AfterTool", ("run_shell_command", "echo", None, True, None)),
        ("gemini/AfterTool.exit-code", ("run_shell_command", "exit", None, False, 3)),
        ("gemini/AfterTool.error", ("read_file", None, None, False, None)),
        ("copilot/postToolUse", ("bash", "echo", None, True, 0)),
        ("copilot/postToolUse.exit3", ("bash", "echo", None, False, 3)),
        ("copilot/postToolUseFailure", ("view", None, None, False, None)),
    ],
)
def test_a_call_becomes_a_row(box, name, expected):
    send(box, name)
    (row,) = box.rows()
    assert (
        tuple(row[key] for key in ("tool", "label", "duration_ms", "success", "exit_code"))
        == expected
    )
    assert (row["v"], row["agent"], row["finished_at"]) == (
        1,
        name.split("/")[0],
        "2026-12-15T06:50:00.000Z",
    )


@pytest.mark.parametrize(
    "name",
    [
        *(
            f"claude/{name}"
            for name in ("SessionStart", "SessionStart.compact", "Stop", "PreToolUse")
        ),
        *(f"codex/{name}" for name in ("SessionStart.resume", "Stop", "PostToolUse")),
        *(
            f"gemini/{name}"
            for name in ("SessionStart", "BeforeTool", "AfterAgent", "AfterTool.error")
        ),
        *("gemini/Notification", "gemini/SessionEnd", "copilot/notification", "copilot/sessionEnd"),
        *(
            f"copilot/{name}"
            for name in ("preToolUse", "postToolUseFailure", "preCompact", "agentStop")
        ),
    ],
)
def test_an_event_that_cannot_deliver_prints_nothing(box, name):
    assert send(box, name) is None


@pytest.mark.parametrize(
    "name", ["claude/UserPromptSubmit.task-notification", "codex/UserPromptSubmit.subagent"]
)
def test_these_prompts_are_not_a_person(box, name):
    assert send(box, name)["hookSpecificOutput"]["hookEventName"] == "UserPromptSubmit"
    assert box.rows("prompt")[0]["human"] is False


def test_a_claude_fork_is_told_its_gap(box):
    fork = payload("claude/SessionStart.fork")["session_id"]
    send(box, "claude/SessionStart.fork", seconds_since_last_response=7200)
    assert "2h since" in str(send(box, "claude/UserPromptSubmit", session_id=fork))


def test_cursor_hears_and_records_once_though_it_runs_claudes_entries_too(box):
    assert send(box, "cursor/postToolUse.built", agent="claude") == {}
    assert "Real time" in send(box, "cursor/postToolUse.built")["additional_context"]
    assert send(box, "cursor/postToolUse.built") == send(box, "cursor/stop") == {}
    assert [row["agent"] for row in box.rows()] == ["cursor"]


def test_cursor_gets_gaps_and_summaries_on_prompts_but_no_plain_stamp(box):
    send(box, "cursor/beforeSubmitPrompt")
    assert send(box, "cursor/beforeSubmitPrompt", MONDAY + 1200) == {}
    assert send(box, "cursor/preCompact.built", MONDAY + 1200) == {}
    note = send(box, "cursor/beforeSubmitPrompt", MONDAY + 4800)["additional_context"]
    assert "Summary covers" in note and "1h since" in note


def test_cursors_unstreamed_failure_is_one(box):
    send(box, "cursor/postToolUse.built", tool_output='{"output": "no", "exitCode": 1}')
    assert (box.rows()[0]["success"], box.rows()[0]["exit_code"]) == (False, None)


@pytest.mark.parametrize(
    ("changes", "outcome"),
    [
        ({"failure_type": "timeout"}, "timed-out"),
        ({"failure_type": "permission_denied"}, "interrupted"),
        ({"is_interrupt": True}, "interrupted"),
    ],
)
def test_cursor_tells_why_a_call_was_cut_short(box, changes, outcome):
    send(box, "cursor/postToolUseFailure.built", **changes)
    assert box.rows()[0]["outcome"] == outcome


def test_cursors_background_command_is_not_done(box):
    send(box, "cursor/postToolUse.built", tool_output='{"shell_id": 7, "pid": 4321}')
    assert box.rows()[0]["outcome"] == "running"


def test_cursor_tells_how_a_turn_and_a_session_end(box):
    for minute, status in enumerate(["completed", "aborted", "error"]):
        assert send(box, "cursor/stop", MONDAY + 60 * minute, status=status) == {}
    assert [row["ending"] for row in box.rows("turn_end")] == ["done", "interrupted", "error"]
    assert send(box, "cursor/sessionEnd", MONDAY + 300) == {}
    assert len(box.rows("session_end")) == 1


def test_cursors_failure_behind_a_pipe_is_one(box):
    output = json.dumps({"output": "==== 1 failed, 7 passed in 0.12s ====", "exitCode": 0})
    send(
        box, "cursor/postToolUse.built", tool_input={"command": "pytest | tail"}, tool_output=output
    )
    assert box.rows()[0]["outcome"] == "failed"


@pytest.mark.parametrize("name", ["PostToolUse", "UserPromptSubmit"])
def test_claudes_entry_is_silent_under_copilot(box, name):
    assert send(box, f"copilot/claude-settings.{name}", agent="claude") is None
    assert not box.state.exists()


def test_an_entry_that_codex_imported_from_claude_counts_once_as_codex(box):
    answers = [send(box, "codex/UserPromptSubmit", agent=agent) for agent in ("claude", "codex")]
    assert list(map(bool, answers)) == [True, False]
    assert [row["agent"] for row in box.rows("prompt")] == ["codex"]


@pytest.mark.parametrize(("provider", "speaks"), [("openai", True), ("other", False)])
def test_codexs_transcript_gives_the_exit_code_and_the_provider(box, provider, speaks):
    item = payload("codex/transcript.item_completed")
    lines = [{"payload": {"model_provider": provider}}, item, {"payload": {"call_id": "call_0001"}}]
    transcript = box.write("rollout.jsonl", "\n".join(map(json.dumps, lines)) + '\n{"torn')
    assert bool(send(box, "codex/PostToolUse.exit3", transcript_path=str(transcript))) == speaks
    assert (box.rows()[0]["exit_code"], box.rows()[0]["success"]) == (3, False)


def test_copilots_prompt_keeps_its_text(box):
    original = payload("copilot/userPromptTransformed")["transformedPrompt"]
    answer = send(box, "copilot/userPromptTransformed")
    assert answer["modifiedTransformedPrompt"].startswith(f"{original}\n\n[timeaware] Monday")


def test_a_paired_duration_says_that_it_may_include_waiting(box):
    same = {
        key: payload("gemini/AfterTool")[key] for key in ("session_id", "tool_name", "tool_input")
    }
    box.hook("gemini", stdin=payload("gemini/BeforeTool", **same))
    note = send(box, "gemini/AfterTool", MONDAY + 180)["hookSpecificOutput"]["additionalContext"]
    assert "That call took 3m, with any wait for approval." in note


def test_no_captured_payload_causes_an_error(box):
    for path in sorted((TESTS / "payloads").glob("*/*.json")):
        send(box, f"{path.parent.name}/{path.stem}")
    assert box.rows()
    assert not (box.state / "errors.log").exists()


def test_the_hash_covers_what_runs_and_not_its_description():
    def hashed(**arguments):
        return describe("Bash", arguments).args_hash

    assert (
        hashed(command="ls", description="one")
        == hashed(description="two", command="ls")
        != hashed(command="pwd")
    )
    assert len(hashed(command="ls")) == 12


@pytest.mark.parametrize(("finished", "duration"), [(False, 2500), (True, None)])
def test_copilots_log_gives_a_calls_start_but_never_an_earlier_calls(box, finished, duration):
    sent = payload("copilot/postToolUse", timestamp=MONDAY * 1000)
    about = {"toolCallId": "c", "toolName": "bash", "arguments": sent["toolArgs"]}
    log = [{"type": "tool.execution_start", "data": about, "timestamp": "2026-12-15T06:49:57.500Z"}]
    if finished:
        log.append({**log[0], "type": "tool.execution_complete", "data": {"toolCallId": "c"}})
    lines = [json.dumps(entry, separators=(",", ":")) for entry in log] + ["x" * 200_000]
    box.write(f".copilot/session-state/{sent['sessionId']}/events.jsonl", "\n".join(lines))
    box.hook("copilot", "postToolUse", stdin=sent)
    assert box.rows()[0]["duration_ms"] == duration


@pytest.mark.parametrize(
    ("tool", "asks_person"),
    [
        ("mcp__conductor__AskUserQuestion", True),
        ("mcp__conductor__ExitPlanMode", True),
        ("app_ask_user", True),
        ("mcp__deepwiki__ask_question", False),
        ("mcp__tracker__task_user", False),
        ("mcp__docs__ask", False),
    ],
)
def test_an_apps_own_tool_asks_the_person_only_if_its_name_says_so(tool, asks_person):
    assert describe(tool, {}).asks_person == asks_person
