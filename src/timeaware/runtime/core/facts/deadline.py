"""The person's deadline: when it is set, as it comes nearer, and once that it has passed."""

from __future__ import annotations

from ...base.durations import HOUR, brief
from ..context import Context
from ..event import Event
from ..note import Note
from ..state import ReaderFields, SessionFields, State, memory_in

COUNTDOWN = (1 / 2, 1 / 4, 1 / 10)  # of its length


class Memory(SessionFields):
    # The variable's last value, taken or not, and the moment in force, however it was set.
    deadline: tuple[str, float | None] | None = None
    deadline_set: float | None = None
    deadline_by_command: bool = False
    deadline_process: str = ""  # the agent that had the variable


class ReaderMemory(ReaderFields):
    counted_deadline: tuple[float, int] | None = None  # the one told, and its steps counted down
    told_deadline: float | None = None  # the one that was told to have passed


def tell(context: Context, note: Note) -> None:
    _follow_variable(context)
    memory, due = memory_in(context.reader, ReaderMemory), due_in(context.state)
    if context.event.kind in ("compaction", "rewind") and due is not None:
        memory.counted_deadline = None  # The model may have lost it.
    if not note.is_heard:
        return
    now, zone = context.now, context.zone
    if due is None:
        if memory.counted_deadline:
            note.add(f"The deadline of {zone.seen_from(now, memory.counted_deadline[0])} is off")
            memory.counted_deadline = None
    elif now < due:
        _count_down(context, memory, due, note)
    elif memory.told_deadline != due:
        memory.told_deadline, memory.counted_deadline = due, None
        note.lead(f"The deadline of {zone.seen_from(now, due)} passed {brief(now - due)} ago")


def due_in(state: State) -> float | None:
    _, due = memory_in(state, Memory).deadline or ("", None)
    return due


def variable_in(state: State) -> str:
    given, _ = memory_in(state, Memory).deadline or ("", None)
    return given


def set_by_command(state: State, due: float | None, now: float, variable: str) -> None:
    """It holds until the variable has another value than this one."""
    memory = memory_in(state, Memory)
    memory.deadline, memory.deadline_set, memory.deadline_by_command = (variable, due), now, True


def is_news(given: str, event: Event, state: State, now: float) -> bool:
    """Whether the variable may hold a deadline that the session has not had yet."""
    if not given:
        return False
    due = due_in(state)
    # An agent started again long after its deadline means the next one.
    is_used_up = event.kind == "start" and (due is None or now > due + HOUR)
    return is_used_up or given != variable_in(state)


def _follow_variable(context: Context) -> None:
    given, origin = context.surroundings.deadline, context.surroundings.deadline_origin
    if not is_news(given, context.event, context.state, context.now):
        return
    from ...base import when

    memory = memory_in(context.state, Memory)
    due = when.moment(given, context.now, context.zone) if origin.is_own else origin.shared_due
    if due is not None:
        memory.deadline_set, memory.deadline_by_command = context.now, False
    memory.deadline = given, due or due_in(context.state)
    memory.deadline_process = origin.process


def _count_down(context: Context, memory: ReaderMemory, due: float, note: Note) -> None:
    shared, left = memory_in(context.state, Memory), due - context.now
    steps = sum(left <= share * (due - (shared.deadline_set or context.now)) for share in COUNTDOWN)
    words = f"{brief(left)} left until the deadline of {context.zone.seen_from(context.now, due)}"
    told, steps_told = memory.counted_deadline or (None, 0)
    if told == due and steps <= steps_told:
        note.add_beside_stamp(words)
    else:
        memory.counted_deadline = due, steps
        note.add(words)
