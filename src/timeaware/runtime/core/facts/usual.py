"""How long the project's tasks take.

The first note names the likeliest to be slow, and the check that is run most. Any other slow task
is told when it first runs, and a figure is told again if it has come to differ widely.
"""

from __future__ import annotations

from ...base.record import with_newest, without
from .. import figure, usual_time
from ..context import Context
from ..event import MAIN, SLOW, Call, Event
from ..figure import Usual
from ..note import Note
from ..state import ModelContextFields, SessionFields, State, memory_in

OPENING = "Usually here: "
LONGEST = 130  # characters, in the first note
MOST_TOLD = 48
MOST_QUICK_TASKS = QUICK_RUNS_KEPT = 8


class Memory(SessionFields):
    knows_usual_times: bool = False
    quick_runs: dict[str, list[float]] = {}  # by task, of those that are mostly quick


class ModelMemory(ModelContextFields):
    told_usual: dict[str, float] = {}  # by `Usual.name`: the figure told
    owed_usual: dict[str, str] = {}  # by `Usual.name`: the words that wait for a note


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
        for usual in for_first_note(context.surroundings.notable, context.now):
            _owe(usual, memory)
    for call in [*context.ended_jobs, context.event.finished_call]:
        if call and call.task in context.surroundings.runs and not call.is_elsewhere:
            _after_a_run(call, context, memory, note)
        elif call and call.is_mostly_quick:
            _after_a_mostly_quick_run(call, context, memory, note)
    if memory.owed_usual and note.is_heard:
        note.add(OPENING + ", ".join(memory.owed_usual.values()))
        memory.owed_usual = {}


def for_first_note(notable: dict[str, Usual], now: float) -> list[Usual]:
    """Chooses as many figures as fit in the first note, with each task's forms together."""
    if not notable:
        return []
    from .. import ranking

    chosen, room = set(), LONGEST - len(OPENING)
    for usual in ranking.most_useful(list(notable.values()), now):
        length = len(_words(usual)) + len(", ")
        if length <= room:
            chosen.add(usual.name)
            room -= length
    return [usual for name, usual in notable.items() if name in chosen]


def _after_a_run(call: Call, context: Context, memory: ModelMemory, note: Note) -> None:
    task = call.task or ""
    forms = context.surroundings.runs[task]
    if call.counts:
        forms = usual_time.with_runs(forms, call.form_key, [call.as_run(context.now)])
    elif call.outcome in ("running", "timed-out"):
        return  # The figure is told beside that call's length.
    figures = usual_time.by_scope(task, forms)
    if usual := figures.get(call.scope) or figures.get(usual_time.WHOLE):
        _owe_if_news(usual, memory, note)


def _after_a_mostly_quick_run(
    call: Call, context: Context, memory: ModelMemory, note: Note
) -> None:
    """Only the session remembers these: a history would cost every `git status` some files."""
    has_ended = call.outcome in ("ok", "failed", "unknown")
    if call.duration is None or not (call.has_sure_time and has_ended):
        return
    shared, task = memory_in(context.state, Memory), call.task or ""
    lengths = [*shared.quick_runs.get(task, []), round(call.duration, 1)][-QUICK_RUNS_KEPT:]
    shared.quick_runs = with_newest(shared.quick_runs, task, lengths, MOST_QUICK_TASKS)
    if call.duration >= SLOW:
        runs = [(context.now, took, False) for took in lengths]
        _owe_if_news(figure.of_runs(runs, task), memory, note)


def _owe_if_news(usual: Usual, memory: ModelMemory, note: Note) -> None:
    """A model that has heard only the whole task's figure would take that for each of its forms."""
    heard = memory.told_usual.get(usual.name, memory.told_usual.get(usual.task))
    if usual.is_slow if heard is None else usual.corrects(heard):
        _owe(usual, memory)
        if usual.task in note.timed_tasks:
            memory.owed_usual = without(memory.owed_usual, usual.name)


def _owe(usual: Usual, memory: ModelMemory) -> None:
    if usual.name_in_a_note:
        memory.told_usual = with_newest(memory.told_usual, usual.name, usual.typical, MOST_TOLD)
        memory.owed_usual = with_newest(memory.owed_usual, usual.name, _words(usual), MOST_TOLD)


def _words(usual: Usual) -> str:
    return f"{usual.name_in_a_note} {usual.words}{'' if usual.is_settled else ' (one run)'}"
