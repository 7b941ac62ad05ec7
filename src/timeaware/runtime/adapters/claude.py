"""Claude Code's hook payloads, as of 2.1.358."""

from __future__ import annotations

from .. import calls
from ..base import clock
from ..core.event import Call, Event, seconds, text
from . import hook_specific_output, number_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import Payload

KINDS = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PostToolUse": "call",
    "PostToolUseFailure": "call",
    "Stop": "turn_end",
}


def read(payload: Payload, *_: str) -> Event | None:
    # Other agents run these entries too. Their environment is inherited, so only the payload tells.
    transcript = text(payload.get("transcript_path"))
    if "cursor_version" in payload or ("timestamp" in payload and not transcript):
        return None  # Cursor and Copilot CLI have entries of their own.
    file_name = transcript.replace("\\", "/").rpartition("/")[2]
    if file_name.startswith("rollout-") or ("turn_id" in payload and not transcript):
        from . import codex

        return codex.read(payload)
    event = common_fields("claude", payload)
    if event is None:
        return None
    if event.kind == "prompt":
        typed = payload.get("source") in (None, "user", "sdk")
        notification = text(payload.get("prompt")).lstrip().startswith("<task-notification>")
        event.human = event.human and typed and not notification
    elif event.kind == "call":
        event.call = _call(payload)
    elif (idle := seconds(payload.get("seconds_since_last_response"))) is not None:
        event.last_activity = clock.now() - idle
    return event


def answer(payload: Payload, note: str, **_: bool) -> Payload | None:
    # Cursor logs a hook with no output as failed.
    return {} if "cursor_version" in payload else hook_specific_output(payload, note)


def common_fields(agent: str, payload: Payload) -> Event | None:
    """The part of the dialect that Codex shares."""
    kind = KINDS.get(text(payload.get("hook_event_name")))
    if kind is None:
        return None
    subagent = text(payload.get("agent_id"))
    return Event(
        agent=agent,
        kind="compaction" if kind == "start" and payload.get("source") == "compact" else kind,
        session=text(payload.get("session_id")),
        subagent=subagent,
        id=text(payload.get("tool_use_id")),
        folder=text(payload.get("cwd")),
        human=kind == "prompt" and not subagent,
        can_speak=kind in ("prompt", "call"),
    )


def _call(payload: Payload) -> Call:
    error, response = text(payload.get("error")), payload.get("tool_response")
    in_background = isinstance(response, dict) and "backgroundTaskId" in response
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
