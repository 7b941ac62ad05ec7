"""Counts each call once, for an agent whose log may tell of a call before its hook does."""

from __future__ import annotations

from ..base.record import copy_of, with_newest
from ..base.values import digest
from .event import MAIN, Event
from .state import SessionFields, State, memory_in

MOST_CALLS = 96


class Memory(SessionFields):
    transcript_read_until: float | None = None
    hooked_calls: dict[str, float] = {}  # by `key`: when the call's hook came
    recalled_calls: dict[str, str] = {}  # by `key`: the call's args_hash


def key(call_id: str) -> str:
    """A call's key in this memory, and its job's name if the log showed the call to run on."""
    return digest(call_id)


def counted_once(event: Event, state: State, now: float) -> Event:
    """The hook of a call that was already counted from the log becomes the end of its job."""
    memory, call = memory_in(state, Memory), event.finished_call
    if not (call and event.abilities.hides_work) or event.subagent != MAIN:
        return event
    name = key(event.id)
    if event.at is not None:
        memory.recalled_calls = with_newest(memory.recalled_calls, name, call.args_hash, MOST_CALLS)
    elif memory.recalled_calls.get(name) == call.args_hash:
        event = copy_of(event)
        event.kind, call.job = "job_end", name
    else:
        memory.hooked_calls = with_newest(memory.hooked_calls, name, now, MOST_CALLS)
    return event


def note_log_read(state: State, until: float | None) -> None:
    if until is not None:
        memory_in(state, Memory).transcript_read_until = until


def is_counted(call_id: str, at: float, state: State) -> bool:
    """Whether a call in the log was counted, or is so old that its hook would be forgotten."""
    memory = memory_in(state, Memory)
    hooked = memory.hooked_calls
    is_forgotten = len(hooked) >= MOST_CALLS and at <= min(hooked.values())
    return is_forgotten or key(call_id) in hooked or key(call_id) in memory.recalled_calls
