# Written by timeaware setup, checksum 000000000000.
"""Times each tool call, and reads how it or its job ended in the words of Hermes."""

import json
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from .events import OUTPUT_KEPT, guarded, memory_of, tell

SLOW_SECONDS = 1
JOB_TOOLS = ("process", "process_manage")  # up to 0.19, and since
JOBS_KEPT = 100
JOB_ENDS = ("exited", "already_exited", "killed")
SHORTEST_WAIT = 2  # A wait that took this long came back as the job ended.


@dataclass
class _Call:
    session_id: str
    started: float  # moved on by each wait for approval
    asked_at: float = 0
    refused: bool = False


_running: ContextVar[_Call] = ContextVar("timeaware_call")  # An approval names no session.


def asked(surface: str = "", **_: Any) -> None:
    if surface != "smart":  # A model decides a smart approval.
        call = _running.get()
        call.asked_at = time.time()
        tell(call.session_id, kind="wait", id=str(call.asked_at))


def answered(surface: str = "", choice: str = "", **_: Any) -> None:
    if surface != "smart":
        call = _running.get()
        tell(call.session_id, kind="wait_end", id=str(call.asked_at))
        call.started += time.time() - call.asked_at
        call.refused = choice in ("deny", "timeout")


def around_tool(next_call: Callable[[], Any], session_id: str = "", **fields: Any) -> Any:
    if not session_id:
        return next_call()  # inside execute_code
    call = _Call(session_id, time.time())
    outer = _running.set(call)
    timer = guarded(_tell_if_slow)(call=call, **fields)
    try:
        result = next_call()
    finally:
        _running.reset(outer)
        if timer:
            timer.cancel()
            timer.join()  # The call's end must not overtake its start.
    return guarded(_with_note)(result=result, call=call, **fields) or result


def _tell_if_slow(call: _Call, tool_name: str, args: dict[str, Any], **fields: Any) -> Any:
    """Tells of a call after a second, from a timer, so that a quick call costs nothing."""

    def send() -> None:
        about = {"id": fields.get("tool_call_id"), "call": {"tool": tool_name, "args": args}}
        tell(call.session_id, kind="running", ago=time.time() - call.started, **about)

    timer = threading.Timer(SLOW_SECONDS, guarded(send))
    timer.daemon = True
    timer.start()
    return timer


def _with_note(
    result: Any, call: _Call, tool_name: str, args: dict[str, Any], **fields: Any
) -> str | None:
    seconds, parsed = time.time() - call.started, None
    with suppress(TypeError, ValueError):
        parsed = json.loads(result)
    # The note goes in as a key: text after the object turns off Hermes' own loop detection.
    outcome = parsed if isinstance(parsed, dict) else {}
    if tool_name in JOB_TOOLS and (job := _polled_end(args, outcome, seconds)):
        job["job"] = _full_name(call.session_id, job["job"])
        tell(call.session_id, kind="job_end", call=job)
    ended = {"cut_short": "interrupted"} if call.refused else _ending(tool_name, args, outcome)
    if ended.get("success") is False and _was_stopped():
        ended = {"cut_short": "interrupted"}
    if "job" in ended:
        known = memory_of(call.session_id)
        known["jobs"] = [*known.get("jobs", ()), ended["job"]][-JOBS_KEPT:]
    note = tell(
        call.session_id,
        kind="call",
        id=fields.get("tool_call_id"),
        can_speak=bool(outcome),
        call={"tool": tool_name, "args": args, "duration_ms": seconds * 1000, **ended},
    )
    if not note:
        return None
    # Spliced in, since writing the object again would respell its numbers, escapes and spaces.
    members, brace, after = result.rpartition("}")
    return f'{members}, "timeaware": {json.dumps(note, ensure_ascii=False)}{brace}{after}'


def _was_stopped() -> bool:
    """Asks Hermes whether the person interrupted, since each tool words that in its own way."""
    return bool(getattr(sys.modules.get("tools.interrupt"), "is_interrupted", bool)())


def _ending(tool: str, args: dict[str, Any], result: dict[str, Any]) -> dict[str, Any]:
    if not result or result.get("approval_pending"):
        return {}
    output = _output(result)
    if tool in JOB_TOOLS:  # The exit code is the job's.
        return {"success": not result.get("error"), "output": output}
    code = result.get("exit_code")
    if tool == "terminal":
        # Hermes also makes a job unasked: for a long timeout, a trailing &, or a person's message.
        if result.get("session_id"):
            wakes = bool(result.get("notify_on_complete"))
            return {"cut_short": "running", "job": result["session_id"], "wakes_agent": wakes}
        # A command may exit with either code by itself.
        if code == 124 and "Command timed out after" in output:
            return {"cut_short": "timed-out"}
        if code == 130 and "[Command interrupted" in output:
            return {"cut_short": "interrupted"}
    return {"success": not (result.get("error") or code), "exit_code": code, "output": output}


def _polled_end(args: dict[str, Any], result: dict[str, Any], seconds: float) -> dict[str, Any]:
    """A job's end, if the result of the tool for jobs gives one. Otherwise empty."""
    status, job = result.get("status"), args.get("session_id")
    if status not in JOB_ENDS or "completion_reason" not in result:
        return {}
    if result["completion_reason"] == "killed":
        return {"job": job, "cut_short": "interrupted", "end_is_reported": status == "killed"}
    if result["completion_reason"] == "lost":
        return {"job": job}
    return {
        "job": job,
        "exit_code": result.get("exit_code"),
        "output": _output(result),
        "end_is_reported": args.get("action") == "wait" and seconds >= SHORTEST_WAIT,
    }


def _full_name(session_id: str, job: Any) -> Any:
    """After 0.19, the model may name a job by its first characters, with or without `proc_`."""
    start = "proc_" + str(job).strip().removeprefix("proc_")
    matches = [name for name in memory_of(session_id).get("jobs", ()) if name.startswith(start)]
    return matches[0] if len(matches) == 1 else job


def _output(result: dict[str, Any]) -> str:
    parts = (result.get(key) for key in ("error", "output", "output_preview"))
    return "\n".join(str(part) for part in parts if part)[-OUTPUT_KEPT:]
