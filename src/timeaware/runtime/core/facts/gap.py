"""Tells of a long time with no activity. The fact stays due until an event can deliver it."""

from __future__ import annotations

from ...base.durations import DAY, MINUTE, brief, coarse
from ..context import Context, Pause
from ..event import MAIN
from ..note import Note
from ..state import ModelContext, ModelContextFields, memory_in

STALE = "what you saw may be out of date"
TOLD_LATE = 5 * MINUTE


class ModelMemory(ModelContextFields):
    gap: float | None = None  # the length of the longest gap not yet told
    gap_ended: float = 0
    gap_is_bound: bool = False
    was_cautioned: bool = False


def tell(context: Context, note: Note) -> None:
    if context.pause:
        for model in models_owed(context):
            _owe(memory_in(model, ModelMemory), context.pause)
    memory = memory_in(context.model, ModelMemory)
    if context.event.kind in ("compaction", "rewind"):
        memory.was_cautioned = False
    if memory.gap is not None and note.is_heard:
        caution = "" if memory.was_cautioned and memory.gap < DAY else f"; {STALE}"
        note.lead(_words(context, memory.gap, memory) + caution)
        memory.gap, memory.was_cautioned = None, True


def models_owed(context: Context) -> list[ModelContext]:
    """The model contexts to tell, if this event ends a gap."""
    if not context.pause or not _is_gap(context, context.pause):
        return []
    models = list(context.state.model_contexts.values())
    if context.event.subagent != MAIN and context.model.started == context.now:
        models.remove(context.model)  # A subagent that has just begun saw nothing before.
    return models


def _is_gap(context: Context, pause: Pause) -> bool:
    settings, zone = context.settings, context.zone
    if settings.gap and pause.length >= settings.gap:
        return True
    # With no stamps, a hint of the gap is what tells of a new date.
    hints_at_midnight = settings.stamp == "none" and settings.midnight
    return hints_at_midnight and zone.day(pause.ended) > zone.day(pause.began)


def _owe(memory: ModelMemory, pause: Pause) -> None:
    if pause.length >= (memory.gap or 0):
        memory.gap, memory.gap_ended = pause.length, pause.ended
        memory.gap_is_bound = pause.is_bound


def _words(context: Context, length: float, memory: ModelMemory) -> str:
    # An agent that reports only its tool calls may have been talking all along.
    since = (
        "since the last activity"
        if context.event.abilities.ends_turns
        else "since the last tool call"
    )
    zone, ended = context.zone, memory.gap_ended
    up_to = "up to " if memory.gap_is_bound else ""
    if context.settings.stamp == "none":
        is_new_date = length < DAY and zone.day(ended - length) != zone.day(ended)
        date = ", and the date has changed" if is_new_date and context.settings.midnight else ""
        return f"It is {up_to}{coarse(length)} {since}{date}"
    if context.began - ended > TOLD_LATE:
        when = zone.seen_from(context.now, ended)
        return f"At {when} it had been {up_to}{brief(length)} {since}"
    return f"{up_to.capitalize()}{brief(length)} {since}"
