"""The time itself: short as a rule, and with the date when that may be in doubt."""

from __future__ import annotations

from ...base.clock import Zone
from ...base.durations import DAY, HOUR
from ...settings import Settings
from ..context import Context
from ..event import MAIN
from ..note import Note, plain
from ..state import ModelContextFields, memory_in


class ModelMemory(ModelContextFields):
    stamped: float | None = None
    stamped_hour: tuple[int, int] | None = None  # the local hour, and its offset from UTC
    stamped_day: int | None = None


def tell(context: Context, note: Note) -> None:
    memory, now, zone = memory_in(context.model, ModelMemory), context.now, context.zone
    if context.event.kind in ("compaction", "rewind"):
        memory.stamped = None  # The model has lost the earlier stamps.
    if not note.is_heard or context.settings.stamp == "none":
        return
    if memory.stamped is not None:
        memory.stamped = min(memory.stamped, now)  # The clock may have gone back.
    stamp = _due(context, memory, needs_the_time=note.needs_the_time)
    if stamp is not None:
        note.stamp = stamp
        memory.stamped, memory.stamped_hour = now, _hour(now, zone)
        memory.stamped_day = zone.day(now)


def next_after(last: float, settings: Settings, zone: Zone) -> float | None:
    """When the next stamp is due, if time alone brings one."""
    moments = []
    for period, is_wanted in (HOUR, settings.hourly), (DAY, settings.midnight):
        if is_wanted:
            moments.append(last + period - (last + zone.offset(last)) % period)
    if settings.interval is not None:
        moments.append(last + settings.interval)
    return min(moments, default=None)


def words(now: float, zone: Zone, form: str, *, full: bool) -> str:
    if form == "iso":
        return f"{zone.iso(now)} {plain(zone.name, also='+')}".rstrip()
    return zone.full(now) if full or form == "full" else zone.short(now)


def _due(context: Context, memory: ModelMemory, *, needs_the_time: bool) -> str | None:
    """The stamp to give, or None. It is empty where the agent's own stamp counts as ours."""
    event, settings, now, zone = context.event, context.settings, context.now, context.zone
    is_new_day = memory.stamped_day not in (None, zone.day(now))
    is_new_offset = memory.stamped_hour and memory.stamped_hour[1] != zone.offset(now)
    if (settings.midnight and is_new_day) or (is_new_offset and settings.interval is not None):
        return words(now, zone, settings.stamp, full=True)
    if needs_the_time:
        knows_the_date = memory.stamped is not None and not is_new_day and not is_new_offset
        return words(now, zone, settings.stamp, full=not knows_the_date)
    on_every_message = settings.interval == 0
    if event.kind == "prompt" and event.abilities.stamps_prompts and not on_every_message:
        return ""
    if memory.stamped is None:
        # Agents put the date in a subagent's own instructions.
        has_the_date = event.subagent != MAIN and memory.stamped_day is None and not settings.hourly
        return words(now, zone, settings.stamp, full=not has_the_date)
    if settings.hourly and tuple(memory.stamped_hour or ()) != _hour(now, zone):
        return words(now, zone, settings.stamp, full=True)
    if on_every_message or (settings.interval and now - memory.stamped > settings.interval):
        return words(now, zone, settings.stamp, full=False)
    return None


def _hour(moment: float, zone: Zone) -> tuple[int, int]:
    """The local hour and its offset, so that the hour repeated after summer time counts as new."""
    offset = zone.offset(moment)
    return int((moment + offset) // HOUR), offset
