"""The versioned event that every plugin shim sends. Fields are only ever added."""

from __future__ import annotations

from .. import calls
from ..base.values import identifier, seconds, text
from ..core.event import Call, Event
from . import Adapter, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.event import Kind
    from . import Payload

KINDS: tuple[Kind, ...] = (
    "start",
    "prompt",
    "call_start",
    "call",
    "turn_end",
    "compaction",
    "rewind",
)


def read(payload: Payload, arguments: list[str]) -> Event | None:
    agent = arguments[0]
    if payload.get("kind") not in KINDS or not agent.isalnum():
        return None
    kind, subagent = payload["kind"], identifier(payload.get("subagent"))
    return Event(
        agent=agent,
        kind=kind,
        session=text(payload.get("session")),
        subagent=subagent,
        id=text(payload.get("id")),
        folder=text(payload.get("folder")),
        call=_call(payload["call"]) if kind in ("call_start", "call") else None,
        human=payload.get("human") is True and not subagent,
        ago=seconds(payload.get("ago")) or 0,
        last_activity=seconds(payload.get("last_activity")),
        covers=_span(payload.get("covers")),
        platform=text(payload.get("platform")),
        zone=text(payload.get("zone")),
        can_speak=payload.get("can_speak") is True,
        stamps_prompts=payload.get("stamps_prompts") is True,
        ends_turns=payload.get("ends_turns", True) is True,
    )


def answer(_: Payload, reply: Reply) -> Payload:
    return {"text": reply.note, "visible": reply.visible}


def _call(sent: Payload) -> Call:
    call = calls.describe(
        sent.get("tool"),
        sent.get("args"),
        duration_ms=sent.get("duration_ms"),
        success=sent.get("success"),
        exit_code=sent.get("exit_code"),
        error=sent.get("error"),
    )
    call.includes_wait = sent.get("includes_wait") is True
    return call


def _span(sent: object) -> tuple[float, float] | None:
    if not isinstance(sent, list) or len(sent) != 2:
        return None
    first, last = map(seconds, sent)
    return (first, last) if first and last else None


ADAPTER = Adapter(read=read, answer=answer)
