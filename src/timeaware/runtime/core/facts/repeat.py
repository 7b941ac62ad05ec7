"""A call that fails again in the same way, with no edit between."""

from __future__ import annotations

from ...base.durations import brief
from ...base.record import Record, part_of, with_newest, without
from ..context import Context
from ..event import MAIN
from ..note import Note

MOST_CALLS = 16


class Memory(Record):
    edits: int = 0


class ReaderMemory(Record):
    # args_hash: how it failed, when, how many times running, and the count of edits by then
    failures: dict[str, tuple[str, float, int, int]] = {}


def tell(context: Context, note: Note) -> None:
    call = context.event.finished_call
    if call is None:
        return
    session, memory = part_of(context.state, Memory), part_of(context.reader, ReaderMemory)
    if call.edits and call.success:
        session.edits += 1
    if not call.failure:
        memory.failures = without(memory.failures, call.args_hash)
        return
    now, window = context.now, context.settings.retry_window
    failure, then, count, edits = memory.failures.get(call.args_hash, ("", now, 0, 0))
    is_recent = window is None or now - then <= window
    is_repeat = failure == call.failure and edits == session.edits and is_recent
    count = count + 1 if is_repeat else 1
    latest = call.failure, now, count, session.edits
    memory.failures = with_newest(memory.failures, call.args_hash, latest, MOST_CALLS)
    if is_repeat and context.event.subagent == MAIN:
        context.state.status = "repeating"
    if is_repeat and window and _is_a_doubling(count):
        note.add(f"Same call failed the same way {brief(now - then)} ago ({count} times)")


def _is_a_doubling(count: int) -> bool:
    """2, 4, 8 and so on."""
    return bin(count).count("1") == 1
