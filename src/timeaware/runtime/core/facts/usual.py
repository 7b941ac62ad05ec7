"""How long the project's tasks take.

The first note names the costliest and the check that is run most. Any other slow task is told when
it first runs, and a task is told again if it has become much slower than the model heard.
"""

from __future__ import annotations

from ...base.record import with_newest, without
from ..context import Context
from ..event import MAIN, Call, Event
from ..note import Note, task_name
from ..state import ReaderFields, SessionFields, State, memory_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..usual_time import Usual

OPENING = "Usually here: "
LONGEST = 150  # characters, in the first note
MOST_TOLD = 48
OUTDATED = 2  # times the longest figure told


class Memory(SessionFields):
    knows_usual_times: bool = False


class ReaderMemory(ReaderFields):
    told_usual: dict[str, float] = {}  # by task: the longest figure
    owed_usual: dict[str, str] = {}  # by task: its words


def is_due(event: Event, state: State) -> bool:
    if event.subagent != MAIN:
        return False
    return event.kind == "compaction" or not memory_in(state, Memory).knows_usual_times


def tell(context: Context, note: Note) -> None:
    if not context.settings.usual:
        return
    memory = memory_in(context.reader, ReaderMemory)
    if context.event.kind == "compaction":
        memory.told_usual = {}
    if is_due(context.event, context.state):
        memory_in(context.state, Memory).knows_usual_times = note.is_heard
        for task, usual in for_first_note(context.surroundings.notable).items():
            _owe(task, usual, memory)
    for call in [*context.ended_jobs, context.event.finished_call]:
        if call and call.task in context.surroundings.runs and not call.is_elsewhere:
            _owe_if_news(call, context, memory, note)
    if memory.owed_usual and note.is_heard:
        note.add(OPENING + ", ".join(memory.owed_usual.values()))
        memory.owed_usual = {}


def for_first_note(notable: dict[str, Usual]) -> dict[str, Usual]:
    """As many as fit."""
    if not notable:
        return {}
    from .. import usual_time

    known = {task: usual for task, usual in notable.items() if task_name(task)}
    checks = [task for task in known if usual_time.is_check(task) and known[task].is_settled]
    checks = [task for task in checks if known[task].high >= 1]
    most_run = sorted(checks, key=lambda task: known[task].runs, reverse=True)[:1]
    slow = [task for task, usual in known.items() if usual.cost]
    chosen: list[str] = []
    room = LONGEST - len(OPENING)
    for task in dict.fromkeys([*slow[:1], *most_run, *slow]):
        length = len(_words(task, known[task])) + len(", ")
        if length <= room:
            chosen.append(task)
            room -= length
    return {task: usual for task, usual in known.items() if task in chosen}


def _owe_if_news(call: Call, context: Context, memory: ReaderMemory, note: Note) -> None:
    from .. import usual_time

    task = call.task or ""
    forms = context.surroundings.runs[task]
    if call.counts:
        forms = {**forms, call.form: [*forms.get(call.form, []), call.as_run(context.now)]}
    elif call.outcome in ("running", "timed-out"):
        return  # It is told beside that call's length.
    usual = usual_time.of(forms)
    if usual and usual.cost and usual.high > OUTDATED * memory.told_usual.get(task, 0):
        _owe(task, usual, memory)
        if task in note.timed_tasks:
            memory.owed_usual = without(memory.owed_usual, task)


def _owe(task: str, usual: Usual, memory: ReaderMemory) -> None:
    if task_name(task):
        memory.told_usual = with_newest(memory.told_usual, task, usual.high, MOST_TOLD)
        memory.owed_usual = with_newest(memory.owed_usual, task, _words(task, usual), MOST_TOLD)


def _words(task: str, usual: Usual) -> str:
    return f"{task_name(task)} {usual.words}{'' if usual.is_settled else ' (one run)'}"
