"""The time left until the person's deadline, and once that it has passed."""

from __future__ import annotations

from ...base.durations import HOUR, brief
from ...base.record import Record, part_of
from ..context import Context
from ..note import Note


class Memory(Record):
    deadline: tuple[str, float | None] | None = None  # as given, and the moment that it means


class ReaderMemory(Record):
    told_deadline: float | None = None  # the one that was told to have passed


def tell(context: Context, note: Note) -> None:
    due = _due(context)
    if due is None or not note.is_heard:
        return
    memory, now = part_of(context.reader, ReaderMemory), context.now
    when = context.zone.seen_from(now, due)
    if now < due:
        note.add_beside_stamp(f"{brief(due - now)} left until {when}")
    elif memory.told_deadline != due:
        memory.told_deadline = due
        note.lead(f"The deadline of {when} passed {brief(now - due)} ago")


def _due(context: Context) -> float | None:
    memory, given = part_of(context.state, Memory), context.surroundings.deadline
    if not given:
        memory.deadline = None
        return None
    earlier, due = memory.deadline or ("", None)
    # An agent started again long after its deadline means the next one.
    is_used_up = context.event.kind == "start" and due is not None and context.now > due + HOUR
    if given != earlier or is_used_up:
        from ...base import when

        due = when.moment(given, context.now, context.zone)
        memory.deadline = given, due
    return due
