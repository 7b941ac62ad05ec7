"""Cursor's calls as they really ended, programs that run Claude Code's hooks, a renamed host."""

import os
import subprocess
from types import SimpleNamespace

import pytest

from tests.support.sandbox import MONDAY, payload, posix_only
from timeaware.runtime.base import processes

SILENT, PRINTED = '{"output": "", "exitCode": 0}', '{"output": "building", "exitCode": 0}'
ABORTED = {"is_interrupt": True, "error_message": "Command was aborted"}


def cursor(box, name, at=MONDAY, **changes):
    sent = payload(f"cursor/{name}", workspace_roots=[str(box.project)], **changes)
    return box.hook("cursor", stdin=sent, at=at).json.get("additional_context", "")


@pytest.mark.parametrize(
    ("changes", "duration", "outcome", "recorded"),
    [
        ({"tool_output": PRINTED}, 20_000, "ok", 20_000),
        ({"tool_output": PRINTED}, 30_012, "running", 30_012),
        ({"tool_output": SILENT}, 600_000, "unknown", None),
        ({"tool_output": PRINTED}, 600_000, "unknown", None),
        ({"tool_output": SILENT}, 20_000, "unknown", None),
        ({"tool_output": SILENT}, 40, "ok", 40),
        (ABORTED, 30_040, "timed-out", 30_040),
        (ABORTED, 9_000, "interrupted", 9_000),
        ({"error_message": "no"}, 600_000, "failed", None),
    ],
)
def test_cursors_command_is_recorded_as_what_it_was(box, changes, duration, outcome, recorded):
    name = "postToolUse.built" if "tool_output" in changes else "postToolUseFailure.built"
    arguments = {"command": "make", "timeout": 30_000}
    assert "10m" not in cursor(box, name, tool_input=arguments, duration=duration, **changes)
    (row,) = box.rows()
    assert (row["outcome"], row["duration_ms"], row["counts"]) == (outcome, recorded, False)


@pytest.mark.parametrize("command", ["make", "curl example.com"])
def test_cursors_wait_for_approval_never_becomes_a_usual_time(box, command):
    call = {"tool_input": {"command": command}, "tool_output": PRINTED}
    notes = [
        cursor(box, "postToolUse.built", MONDAY + 1000 * run, duration=1000 * took, **call)
        for run, took in enumerate([100, 101, 102, 103, 104, 900])
    ]
    assert "15m, with any wait for approval" in notes[-1]
    assert "usually" not in " ".join(notes).lower()
    assert box.hook("durations", "--json").json["tasks"] == []


def test_cursors_subagent_is_part_of_its_parents_session(box):
    edit = {"tool_name": "Write", "tool_input": {"file_path": "a.py"}}
    inner = {"conversation_id": "inner", "parent_tool_call_id": "task1"}
    cursor(box, "beforeSubmitPrompt", conversation_id="parent")
    cursor(box, "postToolUse.built", conversation_id="parent", **edit)
    cursor(box, "postToolUse.built", MONDAY + 5, **inner, **edit)
    cursor(box, "beforeSubmitPrompt", MONDAY + 6, conversation_id="second")
    cursor(box, "postToolUse.built", MONDAY + 7, **inner)
    cursor(box, "postToolUse.built", MONDAY + 8, conversation_id="x", parent_tool_call_id="task2")
    assert cursor(box, "postToolUse.built", MONDAY + 9, conversation_id="parent") == ""
    whose = [(row["session"], row["subagent"]) for row in box.rows()]
    assert whose == [("parent", None), ("parent", "inner"), ("parent", "inner"), ("parent", None)]


@pytest.mark.parametrize("event", ["SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"])
@pytest.mark.parametrize(
    ("changes", "environ"),
    [
        ({"timestamp": "2026-12-15T06:50:00Z", "tool_name": "run_in_terminal"}, {}),
        ({"tool_name": "exec", "tool_response": {"success": False}}, {"DEVIN_PROJECT_DIR": "/p"}),
    ],
    ids=["VS Code", "Devin"],
)
def test_another_program_that_runs_claude_codes_hooks_is_left_alone(box, event, changes, environ):
    assert box.hook("claude", stdin=payload(f"claude/{event}", **changes), **environ).said == ""
    assert not box.state.exists()


def test_claude_code_that_devins_hook_started_is_still_claude_code(box):
    environ = {"DEVIN_PROJECT_DIR": "/p", "CLAUDE_PID": os.getpid()}
    assert (
        "Real time" in box.hook("claude", stdin=payload("claude/UserPromptSubmit"), **environ).out
    )


@posix_only
def test_a_new_host_name_keeps_no_dead_agent_alive(monkeypatch):
    with subprocess.Popen(["true"]) as agent:
        seen_in = processes.pid_namespace()
    monkeypatch.setattr(os, "uname", lambda: SimpleNamespace(nodename="on-another-network"))
    assert processes.is_gone(agent.pid, seen_in)
    assert not processes.is_gone(os.getpid(), seen_in)
    assert not processes.is_gone(agent.pid, "another-machine 1234")
