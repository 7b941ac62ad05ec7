"""How long the project's costly tasks take: in the first note, and again after a compaction."""

from __future__ import annotations

from ..context import Context
from ..event import MAIN, Event
from ..note import Note, task_name
from ..state import SessionFields, State, memory_in

MOST_TASKS = 3


class Memory(SessionFields):
    knows_usual_times: bool = False


def is_due(event: Event, state: State) -> bool:
    if event.subagent != MAIN:
        return False
    return event.kind == "compaction" or not memory_in(state, Memory).knows_usual_times


def tell(context: Context, note: Note) -> None:
    if not context.settings.usual or not is_due(context.event, context.state):
        return
    memory_in(context.state, Memory).knows_usual_times = note.is_heard
    if note.is_heard and context.surroundings.costly:
        _name_costliest(context.surroundings.costly, note)


def _name_costliest(costly: dict[str, list[float]], note: Note) -> None:
    from .. import usual_time

    tasks = [task for task, runs in costly.items() if task_name(task) and usual_time.cost(runs)]
    tasks.sort(key=lambda task: usual_time.cost(costly[task]), reverse=True)
    if tasks:
        times = (
            f"{task_name(task)} {usual_time.words(costly[task])}" for task in tasks[:MOST_TASKS]
        )
        note.add(f"Usually here: {', '.join(times)}")
