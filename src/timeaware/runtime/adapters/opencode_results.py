"""How a call or a job of OpenCode 1, OpenCode 2 or Kilo ended, from the agent's own result.

The hook and `learn` both decide that here. Each function returns fields of a shim's `call`.
"""

from __future__ import annotations

from ..base.values import members, text
from . import Payload

STOPPED = (
    "Tool execution aborted",
    "Task cancelled",
    "The user rejected permission",
    "The user declined",
    "The user dismissed",
)
EXITED = "\nExited with code "  # Version 2's own words, after a command's output


def of_call(_agent: str, call: Payload) -> Payload:
    """The call's `result` has `text` and `metadata`, or else an `error`."""
    result = members(call.get("result"))
    said, told = text(result.get("text")), members(result.get("metadata"))
    if "error" in result:
        return _of_error(result["error"], told)
    if told.get("background") and "status" not in told:  # Version 1 tells of no job's end.
        return {"cut_short": "running"}
    if told.get("status") == "running":
        job = told.get("shellID") or told.get("sessionID")
        return {"cut_short": "running", "job": job, "end_is_reported": True, "wakes_agent": True}
    if call.get("tool") == "shell":  # Version 2's
        return _of_shell(told, said)
    if told.get("exit", 0) is not None:
        is_known_tool = call.get("tool") != "invalid"
        return {"success": is_known_tool, "exit_code": told.get("exit"), "output": said}
    reason = said.rpartition("<shell_metadata>")[2]
    if "exceeding timeout" in reason:
        return {"cut_short": "timed-out"}
    if "User aborted" in reason:
        return {"cut_short": "interrupted"}
    return {"success": False, "output": said}


def of_job(call: Payload) -> Payload:
    """The job's `result` has the `text` and `metadata` of the message that tells the model."""
    result = members(call.get("result"))
    said, told = text(result.get("text")).rpartition("\n</")[0], members(result.get("metadata"))
    if told.get("state") == "cancelled":
        return {"cut_short": "interrupted"}
    if told.get("source") == "shell" and (told.get("timeout") or told.get("state") != "error"):
        return _of_shell(told, said)
    return {"success": told.get("state") == "completed", "output": said}


def _of_shell(told: Payload, said: str) -> Payload:
    if told.get("timeout"):
        return {"cut_short": "timed-out"}
    output = said.removesuffix(f"{EXITED}{told.get('exit')}")
    if told.get("signal"):
        return {"success": False, "exit_code": told.get("exit"), "output": output}
    return {"exit_code": told.get("exit"), "output": output}


def _of_error(error: object, told: Payload) -> Payload:
    """An error is text in version 1, and has a `type` and a `message` in version 2."""
    said = text(error) or text(members(error).get("message"))
    was_aborted = told.get("interrupted") or members(error).get("type") == "aborted"
    if was_aborted or said.startswith(STOPPED):
        return {"cut_short": "interrupted"}
    return {"success": False, "output": said}
