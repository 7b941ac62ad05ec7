"""Counts each of Codex's calls once, whether its hook or the transcript tells of it first."""

from __future__ import annotations

from ...base.record import with_newest
from ...base.values import digest
from ...core.event import Call, Event
from ...core.state import SessionFields, State, memory_in

MOST_CALLS = 96


class Memory(SessionFields):
    transcript_read_until: float | None = None
    hooked_calls: dict[str, float] = {}  # by `key`: when its hook came
    recalled_calls: dict[str, str] = {}  # by `key`: its args_hash


def key(call_id: str) -> str:
    return digest(call_id)


def note_heard(event: Event, state: State, now: float) -> None:
    memory, call = memory_in(state, Memory), event.call
    if call and memory.recalled_calls.get(key(event.id)) == call.args_hash:
        # It was counted when it outlived its turn, and the model has now asked after it.
        event.kind, call.job = "job_end", key(event.id)
    else:
        memory.hooked_calls = with_newest(memory.hooked_calls, key(event.id), now, MOST_CALLS)


def note_recalled(call_id: str, call: Call, state: State) -> None:
    memory = memory_in(state, Memory)
    known = memory.recalled_calls
    memory.recalled_calls = with_newest(known, key(call_id), call.args_hash, MOST_CALLS)


def is_counted(call_id: str, at: float, state: State) -> bool:
    """Also true of one so long ago that its hook would have been forgotten."""
    memory = memory_in(state, Memory)
    hooked = memory.hooked_calls
    is_forgotten = len(hooked) >= MOST_CALLS and at <= min(hooked.values())
    return is_forgotten or key(call_id) in hooked or key(call_id) in memory.recalled_calls
