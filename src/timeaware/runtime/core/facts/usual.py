"""How long the project's tasks take.

The first note names the likeliest to be slow, and the check that is run most. Any other slow task
is told when it first runs, and a task is told again if it is much slower than the model heard.
"""

from __future__ import annotations

from ...base.record import with_newest, without
from .. import usual_time
from ..context import Context
from ..event import MAIN, SLOW, Call, Event
from ..note import Note, task_name
from ..state import ModelContextFields, SessionFields, State, memory_in
from ..usual_time import Forms, Usual

OPENING = "Usually here: "
LONGEST = 150  # characters, in the first note
MOST_TOLD = 48
LONG_ONE_OFF = 60  # A task with one run, shorter than this, is left out of the first note.
MOST_QUICK_TASKS = QUICK_RUNS_KEPT = 8
OUTDATED = 2  # A task is told again once it takes this many times the figure told.


class Memory(SessionFields):
    knows_usual_times: bool = False
    quick_runs: dict[str, list[float]] = {}  # durations by task, for tasks that are mostly quick


class ModelMemory(ModelContextFields):
    told_usual: dict[str, float] = {}  # by task: the longest figure told
    owed_usual: dict[str, str] = {}  # by task: the words that wait for a note


def is_due(event: Event, state: State) -> bool:
    if event.subagent != MAIN:
        return False
    return event.kind == "compaction" or not memory_in(state, Memory).knows_usual_times


def tell(context: Context, note: Note) -> None:
    if not context.settings.usual:
        return
    memory = memory_in(context.model, ModelMemory)
    if context.event.kind == "compaction":
        memory.told_usual = {}
    if is_due(context.event, context.state):
        memory_in(context.state, Memory).knows_usual_times = note.is_heard
        for task, usual in for_first_note(context.surroundings.notable).items():
            _owe(task, usual, memory)
    for call in [*context.ended_jobs, context.event.finished_call]:
        if call and call.task in context.surroundings.runs and not call.is_elsewhere:
            _after_a_run(call, context, memory, note)
        elif call and call.is_mostly_quick:
            _after_a_mostly_quick_run(call, context, memory, note)
    if memory.owed_usual and note.is_heard:
        note.add(OPENING + ", ".join(memory.owed_usual.values()))
        memory.owed_usual = {}


def for_first_note(notable: dict[str, Usual]) -> dict[str, Usual]:
    """Chooses as many tasks as fit in the first note."""
    known = {task: usual for task, usual in notable.items() if task_name(task)}
    checks = [task for task in known if usual_time.is_check(task) and known[task].is_settled]
    checks = [task for task in checks if known[task].high >= 1]
    most_run = sorted(checks, key=lambda task: known[task].runs, reverse=True)[:1]
    slow = [task for task, usual in known.items() if usual.is_slow]
    slow = [task for task in slow if known[task].is_settled or known[task].high >= LONG_ONE_OFF]
    chosen: list[str] = []
    room = LONGEST - len(OPENING)
    for task in dict.fromkeys([*slow[:1], *most_run, *slow]):
        length = len(_words(task, known[task])) + len(", ")
        if length <= room:
            chosen.append(task)
            room -= length
    return {task: usual for task, usual in known.items() if task in chosen}


def _after_a_run(call: Call, context: Context, memory: ModelMemory, note: Note) -> None:
    forms = context.surroundings.runs[call.task or ""]
    if call.counts:
        forms = {**forms, call.form: [*forms.get(call.form, []), call.as_run(context.now)]}
    elif call.outcome in ("running", "timed-out"):
        return  # The `slowness` fact tells the usual time of an unfinished call.
    _owe_if_news(call.task or "", forms, memory, note)


def _after_a_mostly_quick_run(
    call: Call, context: Context, memory: ModelMemory, note: Note
) -> None:
    """Keeps such runs in the session, since a history would make each `git status` write."""
    is_timed = not (call.duration_unreliable or call.includes_wait)
    if call.duration is None or not is_timed or call.outcome not in ("ok", "failed", "unknown"):
        return
    shared, task = memory_in(context.state, Memory), call.task or ""
    lengths = [*shared.quick_runs.get(task, []), round(call.duration, 1)][-QUICK_RUNS_KEPT:]
    shared.quick_runs = with_newest(shared.quick_runs, task, lengths, MOST_QUICK_TASKS)
    if call.duration >= SLOW:
        _owe_if_news(task, {"": [(context.now, took, False) for took in lengths]}, memory, note)


def _owe_if_news(task: str, forms: Forms, memory: ModelMemory, note: Note) -> None:
    usual = usual_time.of(forms)
    if usual and usual.is_slow and usual.high > OUTDATED * memory.told_usual.get(task, 0):
        _owe(task, usual, memory)
        if task in note.timed_tasks:
            memory.owed_usual = without(memory.owed_usual, task)


def _owe(task: str, usual: Usual, memory: ModelMemory) -> None:
    if task_name(task):
        memory.told_usual = with_newest(memory.told_usual, task, usual.high, MOST_TOLD)
        memory.owed_usual = with_newest(memory.owed_usual, task, _words(task, usual), MOST_TOLD)


def _words(task: str, usual: Usual) -> str:
    return f"{task_name(task)} {usual.words}{'' if usual.is_settled else ' (one run)'}"
