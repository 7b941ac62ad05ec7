"""Tells the main model that the time is real, if its first note has nothing else to say."""

from __future__ import annotations

from ...base.clock import Zone
from ..context import Context
from ..event import MAIN
from ..note import Note, plain
from ..state import ModelContextFields, memory_in


class ModelMemory(ModelContextFields):
    introduced: bool = False


def tell(context: Context, note: Note) -> None:
    memory = memory_in(context.model, ModelMemory)
    if memory.introduced or not note.is_heard:
        return
    memory.introduced = True
    if not context.settings.baseline or context.event.subagent != MAIN:
        return
    note.introduction = "Real time"
    if context.settings.details:
        note.lead(_details(context))


def _details(context: Context) -> str:
    known = {
        "UTC": Zone("UTC").format("%Y-%m-%d %H:%M", context.now),
        "zone": plain(context.zone.name, also="+"),
        "session": plain(context.event.session),
        "ledger": plain(context.surroundings.ledger_path, also=" :\\~", longest=300),
    }
    return ", ".join(f"{name} {value}" for name, value in known.items() if value)
