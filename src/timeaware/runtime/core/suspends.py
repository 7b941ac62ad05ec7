"""Notices when the machine slept, since an agent counts that time into a call's duration."""

from __future__ import annotations

from ..base.durations import HOUR
from ..base.record import copy_of
from . import jobs
from .event import Call, Event
from .state import SessionFields, State, memory_in

SHORTEST = 5
LONGEST_BELIEVED = 6 * HOUR  # A longer call in the foreground is taken to include a suspend.


class Memory(SessionFields):
    slept: float | None = None  # the machine's total time asleep, as of the last event


def since_last_event(event: Event, state: State, slept: float) -> float:
    """How long the machine slept since the last event. Marks the jobs that ran meanwhile."""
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
    """The call, with `duration_unreliable` set if its duration may include the sleep."""
    length = call.duration or 0
    is_unbelievable = length > LONGEST_BELIEVED and call.outcome in ("ok", "failed", "unknown")
    if call.asks_person or not (0 < asleep <= length or is_unbelievable):
        return call
    call = copy_of(call)
    call.duration_unreliable = True
    return call
