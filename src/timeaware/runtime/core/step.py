"""The whole decision: an event moves the session's state on, and may earn a note."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..base.record import Record, copy_of
from ..settings import Settings
from . import activity, assignments, counting, delivery, facts, jobs, suspends, waits
from .context import Context, Surroundings
from .event import Call, Event
from .note import Note
from .state import State

Tellers = Sequence[Callable[[Context, Note], None]]


class HandledEvent(Record):
    """An event, completed from the state, with the waits and jobs that it ended."""

    at: float
    event: Event
    ended_waits: list[waits.Wait] = []
    ended_jobs: list[tuple[jobs.Job, Call]] = []


class Decision(Record):
    events: list[HandledEvent]  # the earlier events, and then the hook's own
    note: str


def step(
    event: Event, state: State, settings: Settings, surroundings: Surroundings, only: Tellers = ()
) -> Decision | None:
    """Updates `state` in place. An event that was handled before changes nothing.

    The event is shown to every fact, unless `only` names some.
    """
    if not delivery.mark_seen(event, state, surroundings.now, surroundings.payload_hash):
        return None
    tellers = only or facts.tellers()
    counting.note_log_read(state, surroundings.log_read_until)
    events = []
    for earlier in event.earlier:
        then = copy_of(surroundings)
        then.now, then.snapshot = min(earlier.at or then.now, then.now), None
        earlier = counting.counted_once(earlier, state, then.now)
        events.append(_play(earlier, state, settings, then, Note(is_heard=False), tellers))
    event = counting.counted_once(event, state, surroundings.now)
    note = Note(is_heard=_may_speak(event, settings))
    events.append(_play(event, state, settings, surroundings, note, tellers))
    return Decision(events=events, note=note.text())


def _play(
    event: Event,
    state: State,
    settings: Settings,
    surroundings: Surroundings,
    note: Note,
    tellers: Tellers,
) -> HandledEvent:
    now, previous_tree = surroundings.now, state.tree
    clock_went_back = activity.follow_clock_back(state, now) if event.at is None else 0
    activity.open_session(event, state, surroundings)
    handled = _completed(event, state, now, surroundings.slept)
    event = handled.event
    context = Context(
        event=event,
        state=state,
        model=state.model_context(event.subagent, now),
        settings=settings,
        surroundings=surroundings,
        pause=activity.pause_before(event, state, surroundings, handled.ended_waits),
        previous_prompt=state.last_prompt,
        previous_tree=previous_tree,
        clock_went_back=clock_went_back,
        ended_jobs=[call for _, call in handled.ended_jobs],
    )
    activity.record(event, state, now, handled.ended_waits)
    for tell in tellers:
        tell(context, note)
    return handled


def _completed(event: Event, state: State, now: float, slept: float) -> HandledEvent:
    event = copy_of(event)
    event.human = event.human and not activity.is_from_timer(event.prompt_hash, state)
    event.joins_turn = event.joins_turn or activity.joins_running_turn(event, state)
    if event.call:
        event.call = delivery.with_duration(event.call, event, state, now)
    ended_waits = waits.close(event, state, now)
    if event.kind == "wait":
        waits.begin(event, state, now)
    asleep = suspends.since_last_event(event, state, slept)
    if call := event.finished_call:
        event.call = suspends.marked(waits.without_waits(call, event, state, now), asleep)
    ended_jobs = jobs.ended_by(event, state, now)
    jobs.keep_track(event, state, now)
    assignments.keep_track(event, state, now)
    return HandledEvent(at=now, event=event, ended_waits=ended_waits, ended_jobs=ended_jobs)


def _may_speak(event: Event, settings: Settings) -> bool:
    if not event.can_speak:
        return False
    if event.kind == "call":
        return settings.midrun == "on" or (settings.midrun == "auto" and event.midrun_is_safe)
    if event.kind == "compaction":
        return settings.compaction
    return event.kind == "prompt"
