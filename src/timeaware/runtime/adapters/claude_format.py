"""The hook format that Claude Code defined, and that other agents took over."""

from __future__ import annotations

from .. import calls
from ..base import clock
from ..base.record import Record
from ..base.values import identifier, members, seconds, text
from ..core.event import Call, Event
from . import Adapter, Reply, number_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Callable

    from ..core.event import Kind
    from . import Payload

KINDS: dict[str, Kind] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PostToolUse": "call",
    "PostToolUseFailure": "call",
    "Stop": "turn_end",
}


class Dialect(Record):
    """How one agent departs from the format. What it leaves out is as in Claude Code."""

    agent: str
    is_typed: Callable[[Payload], bool] | None = None  # whether a person sent a prompt
    call: Callable[[Payload], Call] | None = None
    midrun_is_safe: Callable[[Payload], bool] | None = None


def adapter(dialect: Dialect) -> Adapter:
    return Adapter(read=lambda payload, _: read(dialect, payload), answer=answer)


def read(dialect: Dialect, payload: Payload) -> Event | None:
    kind = KINDS.get(text(payload.get("hook_event_name")))
    if kind is None:
        return None
    subagent = identifier(payload.get("agent_id"))
    event = Event(
        agent=dialect.agent,
        kind="compaction" if kind == "start" and payload.get("source") == "compact" else kind,
        session=text(payload.get("session_id")),
        subagent=subagent,
        id=text(payload.get("tool_use_id")),
        folder=text(payload.get("cwd")),
        can_speak=kind in ("prompt", "call"),
    )
    if kind == "prompt":
        event.human = not subagent and (dialect.is_typed or _is_typed)(payload)
    elif kind == "call":
        event.call = (dialect.call or _call)(payload)
        event.midrun_is_safe = dialect.midrun_is_safe is None or dialect.midrun_is_safe(payload)
    elif (idle := seconds(payload.get("seconds_since_last_response"))) is not None:
        event.last_activity = clock.now() - idle
    return event


def answer(payload: Payload, reply: Reply) -> Payload | None:
    if not reply.note:
        return None
    output = {"hookEventName": payload.get("hook_event_name"), "additionalContext": reply.note}
    return {"hookSpecificOutput": output}


def _is_typed(payload: Payload) -> bool:
    if text(payload.get("prompt")).lstrip().startswith("<task-notification>"):
        return False
    return payload.get("source") in (None, "user", "sdk")


def _call(payload: Payload) -> Call:
    error = text(payload.get("error"))
    in_background = "backgroundTaskId" in members(payload.get("tool_response"))
    call = calls.describe(
        payload.get("tool_name"),
        payload.get("tool_input"),
        duration_ms=payload.get("duration_ms"),
        success=None if in_background else payload["hook_event_name"] == "PostToolUse",
        exit_code=number_after("Exit code ", error),
        error=error,
    )
    if payload.get("is_interrupt"):
        call.failure = ""
    return call
