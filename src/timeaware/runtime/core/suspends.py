"""Times when the machine slept. An agent counts them as a call's own."""

from __future__ import annotations

from ..base.durations import HOUR
from ..base.record import copy_of
from . import jobs
from .event import Call, Event
from .state import SessionFields, State, memory_in

SHORTEST = 5
LONGEST_BELIEVED = 6 * HOUR  # for a call that held up its turn, where the system does not tell


class Memory(SessionFields):
    slept: float | None = None  # how long the machine had, at the last event


def since_last_event(event: Event, state: State, slept: float) -> float:
    """Also marks the jobs that ran through it."""
    memory = memory_in(state, Memory)
    length = 0 if memory.slept is None else slept - memory.slept
    if event.at is None:  # An event that is heard of late says nothing of when the sleep was.
        memory.slept = slept
    if length < SHORTEST:
        return 0
    for job in jobs.known(state).values():
        job.call.duration_unreliable = True
    return length


def marked(call: Call, asleep: float) -> Call:
    """With `duration_unreliable` if it may hold that time."""
    length = call.duration or 0
    is_unbelievable = length > LONGEST_BELIEVED and call.outcome in ("ok", "failed", "unknown")
    if call.asks_person or not (0 < asleep <= length or is_unbelievable):
        return call
    call = copy_of(call)
    call.duration_unreliable = True
    return call
