# Written by timeaware setup, checksum 000000000000.
"""Times each tool call, and sends its result for the runtime to judge."""

import json
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from .events import OUTPUT_KEPT, guarded, tell

SLOW_SECONDS = 1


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
    ended = {"result": _ends_of(outcome), "aborted": _was_stopped()}
    ended |= {"cut_short": "interrupted"} if call.refused else {}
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


def _ends_of(result: dict[str, Any]) -> dict[str, Any]:
    """The result, with only the end of each long value."""
    return {
        key: str(value)[-OUTPUT_KEPT:] if value and isinstance(value, (str, list, dict)) else value
        for key, value in result.items()
    }
