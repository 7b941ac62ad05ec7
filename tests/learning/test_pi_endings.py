"""A result of Pi or oh-my-pi ends the same way from a shim and from a transcript."""

import pytest

from tests.support.sandbox import MONDAY
from timeaware.runtime.adapters import pi_results, shim
from timeaware.runtime.base.durations import DAY

from .stored import learn, rows
from .transcripts import Transcript

MUCH = "a line of output\n" * 100
TIMED = {"wallTimeMs": 9000}
LATE = ". The shell exited with code 0 after 1 seconds, but" + " background processes" * 9
ERRORS = [
    ("omp", f"[Command cancelled]\n{MUCH}", {}, 9, "interrupted", None),
    ("omp", "[Command cancelled]\n", {}, 0.2, "interrupted", None),
    ("omp", f"{MUCH}\n[Command aborted]", {}, 9, "interrupted", None),
    ("omp", MUCH, {}, 9, "interrupted", None),
    ("omp", "Working directory does not exist", {}, 0.2, "unknown", None),
    ("omp", f"[Command timed out after 9 seconds]\n{MUCH}", {}, 9, "timed-out", None),
    ("omp", MUCH, {"timedOut": True, **TIMED}, 9, "timed-out", None),
    ("omp", "[Command cancelled]\nWall time: 9 seconds", {"exitCode": 3, **TIMED}, 9, "failed", 3),
    ("pi", f"{MUCH}\nCommand aborted", {}, 9, "interrupted", None),
    ("pi", f"{MUCH}\nCommand timed out after 9 seconds{LATE}", {}, 9, "timed-out", None),
    ("pi", "Command aborted\n\nCommand exited with code 2", {}, 9, "failed", 2),
    ("pi", "Command timed out\n\nCommand exited with code 2", {}, 9, "failed", 2),
    ("pi", f"{MUCH}\nCommand terminated without an exit code", {}, 9, "failed", None),
]


def sent(agent, **call):
    call = {"tool": "bash", "args": {"command": "make"}, **call}
    return shim.read({"kind": "call", "call": call}, [agent]).call


@pytest.mark.parametrize(
    ("agent", "text", "details", "took", "outcome", "code"), ERRORS, ids=lambda v: str(v)[-24:]
)
def test_a_commands_error(box, agent, text, details, took, outcome, code):
    result = {"isError": True, "details": details}
    live = sent(agent, duration_ms=1000 * took, result={**result, "text": text})
    file = Transcript(box.home / f".{agent}/agent/sessions/project/s.jsonl", MONDAY - 3 * DAY)
    file.write({"type": "session", "id": "s", "cwd": str(box.project)})
    use = {"type": "toolCall", "id": "c", "arguments": {"command": "make"}}
    file.write({"type": "message", "message": {"role": "assistant", "content": [use]}})
    result |= {"role": "toolResult", "toolCallId": "c", "toolName": "bash"}
    file.write({"type": "message", "message": {**result, "content": [{"text": text}]}}, took)
    learn(box, agent=agent)
    (row,) = rows(box)
    assert (row["outcome"], row["exit_code"]) == (live.outcome, live.exit_code) == (outcome, code)


@pytest.mark.parametrize(
    ("result", "ending"),
    [
        ({"status": "completed", "text": "Command exited with code 3"}, {"success": True}),
        ({"status": "cancelled"}, {"cut_short": "interrupted"}),
        ({"status": "failed", "text": "no shell"}, {"success": False}),
        ({"text": "a\nWall time: 9 seconds\n\nCommand exited with code 3\n</>"}, {"exit_code": 3}),
        ({"text": f"<>\n[Command timed out after 9 seconds]\n{MUCH}"}, {"cut_short": "timed-out"}),
        ({"type": "task", "text": '<task-result id="a" status="failed">'}, {"success": False}),
        ({"text": "anything else"}, {}),
    ],
)
def test_a_jobs_end(result, ending):
    found = pi_results.of_job({"result": result})
    assert {key: value for key, value in found.items() if key != "output"} == ending


@pytest.mark.parametrize("agent", ["pi", "omp", "theirs"])
def test_a_shim_that_says_itself_how_a_call_ended_is_believed(agent):
    assert sent(agent, exit_code=2).outcome == "failed"
    assert sent(agent, cut_short="timed-out").outcome == "timed-out"
    assert sent("theirs", exit_code=0, result={"isError": True}).outcome == "ok"
