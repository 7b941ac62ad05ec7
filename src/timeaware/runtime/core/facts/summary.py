"""After a compaction, the time that the summary covers."""

from __future__ import annotations

from ..context import Context
from ..event import MAIN
from ..note import Note
from ..state import ModelContextFields, memory_in


class ModelMemory(ModelContextFields):
    summary: tuple[float | None, float] | None = None  # the span of time that the summary covers


def tell(context: Context, note: Note) -> None:
    memory = memory_in(context.model, ModelMemory)
    if context.event.kind == "compaction" and context.settings.compaction:
        memory.summary = context.event.covers or _whole_history(context)
    if memory.summary and note.is_heard:
        first, last = memory.summary
        note.lead(_words(first, last, context))
        memory.summary = None


def _whole_history(context: Context) -> tuple[float | None, float]:
    last = context.state.last_activity or context.now
    if context.state.inherited and context.event.subagent == MAIN:
        return None, last
    return context.model.started, max(context.model.started, last)


def _words(first: float | None, last: float, context: Context) -> str:
    zone = context.zone
    if first is None:
        return f"Summary covers the time up to {zone.dated(last)}"
    # Today's date is left out, since the stamp in the same note has it.
    is_today = zone.day(first) == zone.day(context.now) and context.settings.stamp != "none"
    start = zone.short(first) if is_today else zone.dated(first)
    return f"Summary covers {start} to {zone.seen_from(first, last)}"
