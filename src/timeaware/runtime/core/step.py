"""The whole decision: an event moves the session's state on, and may earn a note."""

from __future__ import annotations

from ..base.record import Record
from ..settings import Settings
from . import activity, delivery, facts
from .context import Context, Surroundings
from .event import Event
from .note import Note
from .state import State


class Decision(Record):
    event: Event  # with what the state knew of it, such as a call's duration
    note: str


def step(
    event: Event, state: State, settings: Settings, surroundings: Surroundings
) -> Decision | None:
    """Updates `state` in place. An event that was handled before changes nothing."""
    now = surroundings.now
    if delivery.was_seen(event, state, now, surroundings.payload_hash):
        return None
    delivery.mark_seen(event, state, now, surroundings.payload_hash)
    event = delivery.with_duration(event, state, now)
    previous_folder = state.folder
    activity.open_session(event, state, surroundings)
    context = Context(
        event=event,
        state=state,
        reader=state.reader(event.subagent, now),
        settings=settings,
        surroundings=surroundings,
        pause=activity.pause_before(event, state, now),
        previous_prompt=state.last_prompt,
        previous_folder=previous_folder,
    )
    activity.record(event, state, now)
    note = Note(is_heard=_may_speak(event, settings))
    for tell in facts.tellers():
        tell(context, note)
    return Decision(event=event, note=note.text())


def _may_speak(event: Event, settings: Settings) -> bool:
    if not event.can_speak:
        return False
    if event.kind == "call":
        return settings.midrun == "on" or (settings.midrun == "auto" and event.midrun_is_safe)
    if event.kind == "compaction":
        return settings.compaction
    return event.kind == "prompt"
