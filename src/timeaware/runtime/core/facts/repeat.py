"""A call that fails again in the same way, with no edit between."""

from __future__ import annotations

from ...base.durations import brief
from ...base.record import Record, part_of, with_newest, without
from ..context import Context
from ..event import MAIN
from ..note import Note

MOST_CALLS = 48


class Memory(Record):
    edits: int = 0
    # by reader and call: how it failed, when, how many times running, and the edits by then
    failing: dict[str, tuple[str, float, int, int]] = {}


def tell(context: Context, note: Note) -> None:
    call = context.event.finished_call
    if call is None:
        return
    memory, key = part_of(context.state, Memory), f"{context.event.subagent} {call.identity}"
    if call.outcome == "ok":
        memory.edits += 1 if call.edits else 0
        memory.failing = without(memory.failing, key)
    if not call.failure:
        return
    now, window = context.now, context.settings.retry_window
    failure, then, count, edits = memory.failing.get(key, ("", now, 0, 0))
    is_recent = window is None or context.began - then <= window
    is_repeat = failure == call.failure and edits == memory.edits and is_recent
    count = count + 1 if is_repeat else 1
    latest = call.failure, now, count, memory.edits
    memory.failing = with_newest(memory.failing, key, latest, MOST_CALLS)
    if is_repeat and context.event.subagent == MAIN:
        context.state.status = "repeating"
    if is_repeat and window and _is_a_doubling(count):
        when = f"{brief(now - then)} ago" if then <= now else "before"  # The clock may go back.
        note.add(f"Same call failed the same way {when} ({count} times)")


def _is_a_doubling(count: int) -> bool:
    """2, 4, 8 and so on."""
    return bin(count).count("1") == 1
