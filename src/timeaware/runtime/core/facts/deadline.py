"""The person's deadline: when it is set, as it nears, what no longer fits, and that it passed."""

from __future__ import annotations

from ...base.durations import brief
from .. import deadlines
from ..context import Context
from ..deadlines import Deadline
from ..deadlines import Memory as Memory
from ..event import MAIN, Event
from ..note import Note, task_name
from ..state import ModelContextFields, State, memory_in

COUNTDOWN = (1 / 2, 1 / 4, 1 / 10)  # of its length
NOTICEABLE = 1 / 20  # of the time that was left
SHORTEST_NOTICED = 5
MOST_TASKS = 3  # in one note
MOST_REMEMBERED = 32


class ModelMemory(ModelContextFields):
    counted_deadline: tuple[float, int] | None = None  # the one told, and its steps counted down
    told_deadline: float | None = None  # the one that was told to have passed
    told_too_long: list[str] = []  # tasks, for the time left until the one told


def tell(context: Context, note: Note) -> None:
    _follow_variable(context)
    _take_over(context)
    _follow_time_limit(context)
    memory, now, zone = memory_in(context.model, ModelMemory), context.now, context.zone
    # What passes during a call is told with its result, however long that took.
    known = deadlines.of(context.state, context.surroundings.deadline_for_all, context.began)
    running, passed = deadlines.running(known, now), deadlines.passed(known, now)
    if context.event.kind in ("compaction", "rewind") and running:
        memory.counted_deadline = None  # The model may have lost it.
    if not note.is_heard:
        return
    if passed and passed.due > (memory.told_deadline or 0):
        memory.told_deadline, ago = passed.due, brief(now - passed.due)
        note.lead(f"The deadline of {zone.seen_from(now, passed.due)} passed {ago} ago")
    if running:
        _count_down(context, memory, running, note)
    elif memory.counted_deadline:
        (told, _), memory.counted_deadline = memory.counted_deadline, None
        if told != memory.told_deadline and now - told <= deadlines.REMEMBERED_FOR:
            note.add(f"The deadline of {zone.seen_from(now, told)} is off")


def is_news(given: str, event: Event, state: State, now: float) -> bool:
    """Whether the variable may hold a deadline that the session has not had yet."""
    if not given:
        return False
    due = deadlines.own_due(state)
    # An agent started again long after its deadline means the next one.
    is_used_up = event.kind == "start" and (due is None or now > due + deadlines.REMEMBERED_FOR)
    return is_used_up or given != deadlines.variable_in(state)


def _follow_variable(context: Context) -> None:
    given, origin = context.surroundings.deadline, context.surroundings.deadline_origin
    if not is_news(given, context.event, context.state, context.now):
        return
    from ... import when

    memory = memory_in(context.state, Memory)
    due = when.moment(given, context.now, context.zone) if origin.is_own else origin.shared_due
    if due is not None:
        memory.deadline_set, memory.deadline_by_command = context.now, False
    memory.deadline = given, due or deadlines.own_due(context.state)
    memory.deadline_process = origin.process


def _take_over(context: Context) -> None:
    if kept := context.surroundings.deadline_before_clear:
        variable = deadlines.variable_in(context.state)
        deadlines.set_by_command(context.state, kept.due, kept.set_at, variable)


def _follow_time_limit(context: Context) -> None:
    """It belongs to one run of the agent, so a resumed session has a new one or none."""
    event, memory = context.event, memory_in(context.state, Memory)
    if event.kind not in ("start", "prompt") or event.subagent != MAIN:
        return
    is_same_run = memory.time_limit and memory.time_limit_process == event.process
    if event.time_limit is not None and not is_same_run:
        memory.time_limit = context.now + event.time_limit, context.now
        memory.time_limit_process = event.process
    elif memory.time_limit and not is_same_run:
        memory.time_limit = None


def _count_down(context: Context, memory: ModelMemory, deadline: Deadline, note: Note) -> None:
    due, left = deadline.due, deadline.due - context.now
    steps = sum(left <= share * (due - deadline.set_at) for share in COUNTDOWN)
    told, steps_told = memory.counted_deadline or (None, 0)
    if told != due:
        memory.told_too_long = []
    memory.counted_deadline = due, steps
    too_long = _newly_too_long(context, memory, left)
    in_full = f"{brief(left)} left until {_named(context, due)}"
    if told != due or too_long:
        note.add(". ".join([in_full, *too_long]))
    elif steps > steps_told or _took_a_share(context, left):
        note.add(f"{brief(left)} left" if context.event.kind == "call" else in_full)
    else:
        note.add_beside_stamp(in_full)


def _named(context: Context, due: float) -> str:
    """Beside the date of a stamp, a second date needs to say what it is."""
    zone = context.zone
    is_today = zone.day(due) == zone.day(context.now)
    return zone.short(due) if is_today else f"the deadline of {zone.dated(due)}"


def _newly_too_long(context: Context, memory: ModelMemory, left: float) -> list[str]:
    """Each task once. Of many, the quickest come first, since those are the least expected."""
    usual = context.surroundings.usual_before_deadline
    tasks = [
        task
        for task in sorted(usual, key=lambda task: usual[task].typical)
        if usual[task].longest_told > left and task_name(task) and task not in memory.told_too_long
    ][:MOST_TASKS]
    if tasks:
        memory.told_too_long = [*memory.told_too_long, *tasks][-MOST_REMEMBERED:]
    return [
        f"{task_name(task)} {'usually takes' if usual[task].is_settled else 'last took'} "
        + usual[task].words
        for task in tasks
    ]


def _took_a_share(context: Context, left: float) -> bool:
    """The model's own time before a call counts too, where it is known."""
    if context.event.kind != "call":
        return False
    took = context.now - context.began + (context.pause.length if context.pause else 0)
    return took >= max(SHORTEST_NOTICED, NOTICEABLE * (left + took))
