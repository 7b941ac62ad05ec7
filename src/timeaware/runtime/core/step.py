"""One step: an event moves the session's state on, and may earn a note. No I/O and no clock."""

from __future__ import annotations

from ..base.clock import Zone
from ..settings import Settings
from . import call_facts, note, time_facts
from .event import Event, digest
from .state import MAIN, Reader, State, remember

ACTIVITY = ("prompt", "call", "turn_end")
SAME_PAYLOAD_WINDOW = 2
SAME_ID_WINDOW = 10


def is_repeat(event: Event, state: State) -> bool:
    """Two scopes, or an imported entry, deliver one event twice."""
    identity = [event.id, event.call and event.call.args_hash] if event.id else event.payload_hash
    key = digest(event.kind, event.subagent, identity)
    if key in state.seen:
        then, payload_hash = state.seen[key]
        soon = abs(event.time - then) <= (SAME_ID_WINDOW if event.id else SAME_PAYLOAD_WINDOW)
        # An id alone does not tell: some providers number their calls afresh in each reply.
        if soon or (event.id and payload_hash == event.payload_hash):
            return True
    if event.kind == "prompt":
        recent = event.time - SAME_ID_WINDOW
        state.seen = {old: seen for old, seen in state.seen.items() if seen[0] >= recent}
    remember(state.seen, key, [event.time, event.payload_hash], 96)
    return False


def step(event: Event, state: State, settings: Settings, zone: Zone) -> str:
    """Update `state` in place, and return the note for this event, or nothing."""
    _open(event, state)
    reader = state.reader(event.subagent, event.time)
    facts = call_facts.record(event, state, reader, settings) if event.call else []
    if event.kind == "prompt" and settings.details:
        facts.append(note.turn(event, state))
    if event.kind in ("compaction", "rewind"):
        _lose_earlier_notes(event, state, reader, settings)
    if event.kind in ACTIVITY:
        _record_activity(event, state, reader, settings, zone)
    time_facts.record(event, state, reader, zone)
    if not _may_speak(event, settings):
        return ""
    if event.kind == "call":
        facts += time_facts.unattended(event, state, reader, settings)
    return time_facts.tell(event, state, reader, settings, zone, facts)


def _open(event: Event, state: State) -> None:
    if state.started is None:
        state.agent, state.session, state.started = event.agent, event.session[:200], event.began
        state.inherited = bool(event.last_activity)
    # The agent's word serves for a session that we have not seen, or a branch that it went back to.
    if event.last_activity and (state.last_activity is None or event.kind == "rewind"):
        state.last_activity = event.last_activity


def _lose_earlier_notes(event: Event, state: State, reader: Reader, settings: Settings) -> None:
    reader.stamped = None
    if event.kind == "compaction" and settings.compaction:
        first = None if state.inherited and event.subagent == MAIN else reader.started
        reader.summary = event.covers or [first, max(first or 0, state.last_activity or event.time)]


def _record_activity(
    event: Event, state: State, reader: Reader, settings: Settings, zone: Zone
) -> None:
    # A turn that ends late was the agent at work, never a gap.
    if event.kind != "turn_end" and state.last_activity is not None:
        # While a question waits for its answer, nothing is going on.
        resumed = event.time if event.call and event.call.asks_person else event.began
        idle = max(0, resumed - state.last_activity)
        # With no stamps, a hint of the gap is what tells of a new date.
        new_date = settings.stamp == "none" and zone.day(resumed) > zone.day(state.last_activity)
        if (settings.gap and idle >= settings.gap) or (new_date and settings.midnight):
            _owe_gap(event, state, reader, idle, resumed)
    state.last_activity = event.time
    if event.subagent != MAIN:
        return
    if event.human or (event.call and event.call.asks_person):
        state.last_prompt = event.time if event.call else event.began
    state.turns += event.kind == "prompt" and event.human
    if event.kind == "turn_end":
        state.status = "waiting"
    elif event.call and call_facts.times_failed(event.call, reader) > 1:
        state.status = "repeating"
    else:
        state.status = "working" if event.ends_turns else "unknown"


def _owe_gap(event: Event, state: State, reader: Reader, idle: float, ended: float) -> None:
    for owed in state.readers.values():
        if event.subagent != MAIN and owed is reader and reader.started == event.time:
            continue  # A subagent that has just begun saw nothing before.
        if idle >= (owed.gap or 0):
            owed.gap, owed.gap_ended = idle, ended
        owed.changed_files = list(dict.fromkeys([*owed.changed_files, *event.changed_files]))[:100]
        owed.head_moved = owed.head_moved or event.head_moved


def _may_speak(event: Event, settings: Settings) -> bool:
    if event.kind == "call":
        midrun = settings.midrun == "on" or (settings.midrun == "auto" and event.midrun_is_safe)
        return event.can_speak and midrun
    on_summary = event.kind == "compaction" and settings.compaction
    return event.can_speak and (event.kind == "prompt" or on_summary)
