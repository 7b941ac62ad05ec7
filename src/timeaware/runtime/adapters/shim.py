"""The versioned event that every plugin shim sends. Fields are only ever added."""

from __future__ import annotations

from .. import calls
from ..core.event import KINDS, Event, seconds, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import Payload

TEXTS = ("session", "subagent", "id", "folder", "platform", "zone")
SWITCHES = ("human", "can_speak", "ends_turns")
OUTCOME = ("duration_ms", "success", "exit_code", "error")


def read(payload: Payload, *arguments: str) -> Event | None:
    agent = arguments[0]
    if payload.get("kind") not in KINDS or not agent.isalnum():
        return None
    event = Event(
        agent=agent,
        kind=payload["kind"],
        last_activity=seconds(payload.get("last_activity")),
        ago=seconds(payload.get("ago")) or 0,
        **{name: text(payload.get(name)) for name in TEXTS},
        **{name: payload[name] is True for name in SWITCHES if name in payload},
    )
    event.human = event.human and not event.subagent
    covers = payload.get("covers")
    if isinstance(covers, list) and len(covers) == 2 and all(map(seconds, covers)):
        event.covers = covers
    if event.kind in ("call_start", "call"):
        call = payload["call"]
        outcome = {name: call.get(name) for name in OUTCOME}
        event.call = calls.describe(call.get("tool"), call.get("args"), **outcome)
        event.call.includes_wait = call.get("includes_wait") is True
    return event


def answer(payload: Payload, note: str, *, visible: bool) -> Payload:
    return {"text": note, "visible": visible}
