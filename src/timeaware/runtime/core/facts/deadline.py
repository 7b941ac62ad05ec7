"""The person's deadline: when it is set, as it nears, what no longer fits, and that it passed."""

from __future__ import annotations

from ...base.durations import brief
from .. import assignments, deadlines
from ..context import Context
from ..deadlines import Deadline, Memory
from ..event import MAIN, Event
from ..note import Note
from ..state import ModelContextFields, State, memory_in

COUNTDOWN = (1 / 2, 1 / 4, 1 / 10)  # shares of the deadline's length at which the time left is told
NOTICEABLE = 1 / 20  # A call that takes this share of the time left earns a reminder.
SHORTEST_NOTICED = 5
MOST_TASKS = 3  # in one note
MOST_REMEMBERED = 32


class ModelMemory(ModelContextFields):
    counted_deadline: tuple[float, int] | None = None  # the deadline told, and the steps counted
    told_deadline: float | None = None  # the deadline that the model knows to have passed
    told_left: str = ""  # the countdown's last figure
    told_too_long: list[str] = []  # tasks already told as too long for the time left


def tell(context: Context, note: Note) -> None:
    _follow_variable(context)
    _take_over(context)
    _follow_time_limit(context)
    memory, now, zone = memory_in(context.model, ModelMemory), context.now, context.zone
    # A deadline that passes during a call is told with the result, however late that comes.
    known = deadlines.of(context.state, context.surroundings.deadline_for_all, context.began)
    running, passed = deadlines.running(known, now), deadlines.passed(known, now)
    if context.event.kind in ("compaction", "rewind") and running:
        memory.counted_deadline = None  # The model may have forgotten the deadline.
    if not note.is_heard:
        return
    if passed and passed.due > (memory.told_deadline or 0):
        memory.told_deadline, ago = passed.due, brief(now - passed.due)
        note.lead(f"The deadline of {zone.seen_from(now, passed.due)} passed {ago} ago")
    if running:
        _count_down(context, memory, running, note)
    elif memory.counted_deadline:
        (told, _), memory.counted_deadline = memory.counted_deadline, None
        # A finished task's deadline needs calling off only while the model would count down to it.
        grace = 0 if assignments.is_done(context.state, "deadline") else deadlines.REMEMBERED_FOR
        if told != memory.told_deadline and now - told < grace:
            note.add(f"The deadline of {zone.seen_from(now, told)} is off")


def is_news(given: str, event: Event, state: State, now: float) -> bool:
    """Whether TIMEAWARE_DEADLINE may hold a deadline that the session has not had yet."""
    if not given:
        return False
    due = deadlines.own_due(state)
    # If an agent starts again long after its deadline, the same value means a new deadline.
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
        assignments.forget(context.state, "deadline")
    memory.deadline = given, due or deadlines.own_due(context.state)
    memory.deadline_process = origin.process


def _take_over(context: Context) -> None:
    """A command's deadline outlives `/clear`, unless its task went with the conversation."""
    cleared, state = context.surroundings.before_clear, context.state
    if not cleared or assignments.is_open(cleared, "deadline"):
        return
    kept, due = memory_in(cleared, Memory), deadlines.own_due(cleared)
    is_running = kept.deadline_by_command and due is not None and due > context.now
    if is_running and not memory_in(state, Memory).deadline_by_command:
        set_at = kept.deadline_set or context.now
        deadlines.set_by_command(state, due, set_at, deadlines.variable_in(state))


def _follow_time_limit(context: Context) -> None:
    """A time limit belongs to one run of the agent, so a resumed session has a new one or none."""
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
    elif (steps > steps_told or _took_a_share(context, left)) and brief(left) != memory.told_left:
        note.add(f"{brief(left)} left" if context.event.kind == "call" else in_full)
    else:
        note.add_beside_stamp(in_full)
        return
    memory.told_left = brief(left)


def _named(context: Context, due: float) -> str:
    """Names a deadline. One on another day is labelled, or its date could pass for the stamp's."""
    zone = context.zone
    is_today = zone.day(due) == zone.day(context.now)
    return zone.short(due) if is_today else f"the deadline of {zone.dated(due)}"


def _newly_too_long(context: Context, memory: ModelMemory, left: float) -> list[str]:
    """Words for forms that no longer fit, once each. The quickest, least expected, come first."""
    known = sorted(context.surroundings.usual_before_deadline.values(), key=lambda u: u.typical)
    known = [usual for usual in known if usual.name_in_a_note]
    untold = [usual for usual in known if usual.name not in memory.told_too_long]
    too_long = [usual for usual in untold if usual.typical > left][:MOST_TASKS]
    if not too_long:
        return []
    names, tasks = [usual.name for usual in too_long], {usual.task for usual in too_long}
    memory.told_too_long = [*memory.told_too_long, *names][-MOST_REMEMBERED:]
    sentences = [
        f"{each.name_in_a_note} {'usually takes' if each.is_settled else 'last took'} {each.words}"
        for each in too_long
    ]
    fitting = [usual for usual in known if usual.task in tasks and usual.typical <= left]
    listed = ", ".join(f"{each.name_in_a_note} {each.words}" for each in fitting[-MOST_TASKS:])
    return [*sentences, f"Still fits: {listed}"] if listed else sentences


def _took_a_share(context: Context, left: float) -> bool:
    """Whether a call, with the thinking before it, used a noticeable share of the time left."""
    if context.event.kind != "call":
        return False
    took = context.now - context.began + (context.pause.length if context.pause else 0)
    return took >= max(SHORTEST_NOTICED, NOTICEABLE * (left + took))
