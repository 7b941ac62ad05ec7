"""Facts about passing time. Each stays due until an event can deliver it."""

from __future__ import annotations

from ..base.clock import Zone
from ..base.durations import HOUR, MINUTE
from ..settings import Settings
from . import note
from .event import Event
from .state import MAIN, Reader, State


def record(event: Event, state: State, reader: Reader, zone: Zone) -> None:
    if reader.stamped is not None:
        reader.stamped = min(reader.stamped, event.time)  # The clock may have gone back.
    if not event.deadline:
        state.deadline = None
        return
    given, due = state.deadline or ("", None)
    # An agent started again long after its deadline means the next one.
    used_up = event.kind == "start" and due is not None and event.time > due + HOUR
    if given != event.deadline or used_up:
        from ..base.when import moment

        state.deadline = [event.deadline, moment(event.deadline, event.time, zone)]


def unattended(event: Event, state: State, reader: Reader, settings: Settings) -> list[str]:
    if state.last_prompt is None:
        return []
    away = event.time - state.last_prompt
    told = reader.told_unattended - state.last_prompt
    threshold = settings.unattended or float("inf")
    while threshold <= told:
        threshold *= 2
    # A subagent has no user to check with.
    check_in = settings.check_in if settings.check_in and event.subagent == MAIN else float("inf")
    if away < threshold and not told < check_in <= away:
        return []
    reader.told_unattended = event.time
    return [note.unattended(away, check_in=away >= check_in)]


def tell(
    event: Event, state: State, reader: Reader, settings: Settings, zone: Zone, facts: list[str]
) -> str:
    """Put what is due ahead of the event's own `facts`, and count it as told."""
    due = _introduction(event, reader, settings, zone)
    due += _absence(event, state, reader, settings, zone)
    deadline = state.deadline[1] if state.deadline else None
    if deadline is not None and event.time >= deadline != reader.told_deadline:
        reader.told_deadline = deadline
        due.append(note.deadline_passed(deadline, event.time, zone))
    stamp = _stamp(event, reader, settings, zone, must=bool(due))
    if stamp and deadline is not None and event.time < deadline:
        facts = [*facts, note.time_left(deadline, event.time, zone)]
    return note.compose(stamp, due + facts)


def _introduction(event: Event, reader: Reader, settings: Settings, zone: Zone) -> list[str]:
    if reader.introduced:
        return []
    reader.introduced = True
    return note.baseline(event, zone, details=settings.details) if settings.baseline else []


def _absence(
    event: Event, state: State, reader: Reader, settings: Settings, zone: Zone
) -> list[str]:
    facts = []
    if reader.summary:
        facts.append(note.summary(reader.summary[0], reader.summary[1], zone))
    if reader.gap is not None:
        facts.append(_gap(event, reader.gap, reader.gap_ended, settings, zone))
        facts += note.changes(reader.changed_files, state.folder, head_moved=reader.head_moved)
    reader.summary, reader.gap, reader.changed_files, reader.head_moved = None, None, (), False
    return facts


def _gap(event: Event, length: float, ended: float, settings: Settings, zone: Zone) -> str:
    # An agent that reports only its tool calls may have been talking all along.
    since = "activity" if event.ends_turns else "tool call"
    if settings.stamp == "none":
        new_date = settings.midnight and zone.day(ended - length) != zone.day(ended)
        return note.gap_hint(length, since, new_date=new_date)
    told_late = event.began - ended > 5 * MINUTE
    return note.gap(length, since, zone.seen_from(event.time, ended) if told_late else "")


def _stamp(event: Event, reader: Reader, settings: Settings, zone: Zone, *, must: bool) -> str:
    if settings.stamp == "none":
        return ""
    now, hour, day = event.time, zone.hour(event.time), zone.day(event.time)
    must = must or (settings.midnight and reader.stamped_day not in (None, day))
    full = must or reader.stamped is None or (settings.hourly and hour != reader.stamped_hour)
    every = settings.interval == 0
    late = settings.interval and now - (reader.stamped or 0) > settings.interval
    # The agent's own stamp counts as ours, unless the person asked for one on every message.
    stamped_already = event.kind == "prompt" and event.stamps_prompts and not (must or every)
    if not (full or every or late or stamped_already):
        return ""
    reader.stamped, reader.stamped_hour, reader.stamped_day = now, hour, day
    return "" if stamped_already else note.stamp(now, zone, settings.stamp, full=full)
