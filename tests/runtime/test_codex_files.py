"""What Codex's transcript adds. tests/e2e/test_codex_terminal.py holds it to the real one."""

import json

import pytest

from tests.support.sandbox import MONDAY, payload
from timeaware.runtime.base.clock import utc
from timeaware.runtime.core.counting import MOST_CALLS


class Codex:
    def __init__(self, box, **about):
        self.box, self.now = box, MONDAY
        self.path = box.write("rollout-1.jsonl", json.dumps({"payload": about}) + "\n")
        self.send("UserPromptSubmit")

    def log(self, **record):
        self.now += 5
        with self.path.open("a") as file:
            print(json.dumps({"timestamp": utc(self.now), "payload": record}), file=file)

    def ends(self, call_id, **changes):
        item = {
            "type": "CommandExecution",
            "id": call_id,
            "command": ["sh", "-c", "make"],
            "source": "unified_exec_startup",
            "duration": {"secs": 4},
            "exit_code": 2,
        }
        self.log(type="item_completed", item=item | changes)

    def send(self, name, **changes):
        self.now += 5
        sent = payload(f"codex/{name}", session_id="s", transcript_path=str(self.path), **changes)
        self.box.hook("codex", stdin=sent, at=self.now)

    def polls(self, call_id):
        self.send("PostToolUse", tool_use_id=call_id, tool_input={"command": "make"})


def test_a_command_in_code_mode_is_counted_once_however_it_is_heard_of(box):
    codex = Codex(box)
    codex.ends("exec-unheard")
    codex.ends("exec-heard")
    codex.ends("the-persons", source="user_shell")
    codex.polls("exec-heard")
    codex.send("Stop")
    codex.send("UserPromptSubmit")
    codex.polls("exec-unheard")
    codex.send("Stop")
    assert [row["tool_use_id"] for row in box.rows()] == ["exec-heard", "exec-unheard"]
    (end,) = box.rows("call_end")
    assert (end["outcome"], end["exit_code"], end["duration_ms"]) == ("failed", 2, 4000)
    assert not (box.state / "errors.log").exists()


def test_a_turn_of_more_calls_than_are_remembered_lists_none_twice(box):
    codex = Codex(box)
    codex.ends("forgotten")
    codex.polls("forgotten")
    (path,) = box.state.glob("sessions/*.json")
    later = {str(number): codex.now for number in range(MOST_CALLS)}
    path.write_text(json.dumps(json.loads(path.read_text()) | {"hooked_calls": later}))
    codex.send("Stop")
    assert len(box.rows()) == 1


@pytest.mark.parametrize(
    ("originator", "reviewer", "waits"),
    [("codex-tui", "user", 1), ("codex-tui", "auto_review", 0), ("codex_exec", "user", 0)],
)
def test_only_a_request_that_a_person_answers_is_a_wait(box, originator, reviewer, waits):
    codex = Codex(box, originator=originator)
    codex.log(type="thread_settings_applied", thread_settings={"approvals_reviewer": reviewer})
    codex.send("PermissionRequest")
    codex.send("Stop")
    assert len(box.rows("wait")) == waits


@pytest.mark.parametrize("odd", [None, 3, [], {"a": []}, "\ud800"], ids=range(5))
def test_a_transcript_of_another_shape_does_no_harm(box, odd):
    codex = Codex(box)
    codex.ends(odd, command=odd, cwd=odd, exit_code=odd, aggregated_output=odd)
    codex.ends("c", duration=odd)
    codex.log(name="exec_command", call_id="d", arguments=odd)
    codex.log(type="function_call_output", call_id="d", output=odd)
    codex.log(type="task_complete", turn_id=odd, error=odd)
    codex.send("Stop")
    assert len(box.rows("turn_end")) == 1 and not (box.state / "errors.log").exists()
