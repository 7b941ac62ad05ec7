"""How a call or a job of Pi or oh-my-pi ended, from the agent's own result.

The hook and `learn` both decide that here. Each function returns fields of a shim's `call`.
"""

from __future__ import annotations

from ..base.values import members, seconds, text
from . import Payload, number_after

SHELLS = ("bash", "powershell")
FOOTER = "\nWall time: "  # oh-my-pi's own words, after a command's output
EXITED = "Command exited with code "
TIMED_OUT = ("Command timed out", "[Command timed out")
CANCELLED = "[Command cancelled]"  # before the output
ABORTED = ("Command aborted", "[Command aborted]", "Operation aborted", "[Operation aborted]")
LAST_WORDS = 200  # characters at the end of a job's text, where oh-my-pi says how the job ended
LONGEST_REFUSAL = 1  # seconds in which oh-my-pi turns down a command that it will not run


def of_call(agent: str, call: Payload) -> Payload:
    """The call's `result` has `text`, `isError`, `details`, and perhaps `aborted`."""
    result = members(call.get("result"))
    said, details = text(result.get("text")), members(result.get("details"))
    has_failed, job = result.get("isError") is True, members(details.get("async"))
    if job.get("state") == "running":
        return {"cut_short": "running", "job": job.get("jobId"), "end_is_reported": True}
    if details.get("timedOut"):
        return {"cut_short": "timed-out"}
    is_stopped = result.get("aborted") is True or said.rstrip().endswith(ABORTED)
    if has_failed and is_stopped:
        return {"cut_short": "interrupted"}
    if call.get("tool") not in SHELLS:
        return {"success": not has_failed, "output": said if has_failed else ""}
    output = _without_footer(said) if "wallTimeMs" in details else said
    if not has_failed:
        return {"exit_code": 0, "output": output}
    last_line = said.rstrip().rpartition("\n")[2]
    if exit_code := details.get("exitCode") or number_after(EXITED, last_line):
        return {"exit_code": exit_code, "output": output}
    if last_line.startswith(TIMED_OUT) or said.startswith(TIMED_OUT):
        return {"cut_short": "timed-out"}
    if agent != "omp" or "wallTimeMs" in details:
        return {"success": False, "output": output}
    # Where oh-my-pi may move commands to the background, it marks a stopped one with no words.
    has_run = (seconds(call.get("duration_ms"), 1000) or 0) >= LONGEST_REFUSAL
    return {"cut_short": "interrupted"} if has_run or said.startswith(CANCELLED) else {}


def of_job(call: Payload) -> Payload:
    """The job's `result` has `text`, and its `type` and `status` where oh-my-pi gives them."""
    result = members(call.get("result"))
    said, status = text(result.get("text")), result.get("status")
    if result.get("type") == "task" and "<task-result " in said:
        attributes = said.partition("<task-result ")[2].partition(">")[0]
        status = attributes.partition('status="')[2].partition('"')[0] or status
    if status in ("cancelled", "aborted"):
        return {"cut_short": "interrupted"}
    output = _without_footer(said)
    if status == "completed":
        return {"success": True, "output": output}
    last_lines = reversed(said[-LAST_WORDS:].splitlines())
    if exit_code := next(filter(None, (number_after(EXITED, line) for line in last_lines)), None):
        return {"exit_code": exit_code, "output": output}
    if any(line.startswith(TIMED_OUT) for line in said.splitlines()):
        return {"cut_short": "timed-out"}
    if status:
        return {"success": False, "output": output}
    return {"success": True, "output": output} if FOOTER in said else {}


def _without_footer(said: str) -> str:
    return said.rpartition(FOOTER)[0] if FOOTER in said else said
