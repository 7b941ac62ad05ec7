"""Tells of a call that was slow, or slower than usual: at once or never, as later would mislead."""

from __future__ import annotations

from ...base.durations import brief
from ...base.record import with_newest
from .. import figure, usual_time
from ..context import Context
from ..event import Call
from ..figure import Usual
from ..note import Note
from ..state import ModelContextFields, SessionFields, memory_in

SHORTEST_SLOWDOWN = 10
OWN_RUNS_NEEDED = 3
OWN_RUNS_KEPT = 5
MOST_CALLS = 128
MOST_TOLD = 32
UNFINISHED = {
    "running": "is still running",
    "timed-out": "timed out",
    "interrupted": "was interrupted",
}


class Memory(SessionFields):
    # By args_hash: the last durations of calls that have no place in the project's history.
    durations: dict[str, list[float]] = {}


class ModelMemory(ModelContextFields):
    told_slow: list[str] = []  # keys of what was told: task and form, task and length, or args_hash


def tell(context: Context, note: Note) -> None:
    call = context.event.finished_call
    if context.event.kind == "compaction":
        memory_in(context.model, ModelMemory).told_slow = []
    if call is None or call.duration is None or call.asks_person:
        return
    if (call.only_waits or call.delegates) and call.outcome != "timed-out":
        return  # The model meant to wait.
    if call.outcome in UNFINISHED:
        _tell_unfinished(call, call.duration, context, note)
        return
    own_runs = _add_to_own_runs(call, call.duration, context)
    if call.duration >= min(SHORTEST_SLOWDOWN, context.settings.slow_call or SHORTEST_SLOWDOWN):
        _tell_finished(call, call.duration, _of_like_runs(call, own_runs, context), context, note)


def _tell_unfinished(call: Call, duration: float, context: Context, note: Note) -> None:
    settings, forms = context.settings, context.surroundings.runs.get(call.task or "", {})
    is_wanted = settings.usual and call.outcome != "interrupted"
    usual = usual_time.of_form(call.task or "", forms, call.form_key) if is_wanted else None
    if usual and not usual.is_sure:
        usual = None
    if call.outcome == "running" and duration < 1:  # The call was sent to the background.
        memory = memory_in(context.model, ModelMemory)
        if usual and usual.is_slow and f"{call.task} &" not in memory.told_slow:
            note.add(f"That call is still running; usually {usual.words}")
            _count_as_told(f"{call.task} &", memory, note)
        return
    words = f"That call {UNFINISHED[call.outcome]} after {_length(call, duration)}"
    if usual:
        note.add(f"{words}; usually {usual.words}")
    elif settings.slow_call and (duration >= settings.slow_call or _is_hidden_time_out(call)):
        note.add(words)


def _tell_finished(
    call: Call, duration: float, usual: Usual | None, context: Context, note: Note
) -> None:
    settings, memory = context.settings, memory_in(context.model, ModelMemory)
    words = f"That call took {_length(call, duration)}"
    task = f"{call.task} {call.form}" if _is_in_history(call, context) else call.args_hash
    is_slow = settings.slow_call is not None and duration >= settings.slow_call
    as_long = f"{call.task or call.tool} {brief(duration)}"
    is_usual = task in memory.told_slow and usual is not None and usual.allows(duration)
    is_old_news = is_usual or as_long in memory.told_slow
    is_exceeded = usual and usual.is_steady and usual.is_exceeded_by(duration - call.sleep)
    if usual and is_exceeded and settings.slowdown and duration >= SHORTEST_SLOWDOWN:
        words += f"; usually {usual.words}"
        note.timed_tasks.append(call.task)
    elif not is_slow or is_old_news:
        return
    note.add(words)
    note.told_length = duration
    for told in task, as_long:
        _count_as_told(told, memory, note)


def _count_as_told(task: str, memory: ModelMemory, note: Note) -> None:
    if note.is_heard and task not in memory.told_slow:
        memory.told_slow = [*memory.told_slow, task][-MOST_TOLD:]


def _is_hidden_time_out(call: Call) -> bool:
    """`timeout` says nothing, so the model may take the cut output for all of it."""
    return call.outcome == "timed-out" and call.limit is not None and call.is_memorable


def _is_in_history(call: Call, context: Context) -> bool:
    return call.is_memorable and call.task in context.surroundings.runs


def _add_to_own_runs(call: Call, duration: float, context: Context) -> list[float]:
    """Returns the session's earlier runs of a call that has no place in the project's history."""
    if not call.has_sure_time or _is_in_history(call, context):
        return []
    memory = memory_in(context.state, Memory)
    runs = memory.durations.get(call.args_hash, [])
    kept = [*runs, round(duration, 2)][-OWN_RUNS_KEPT:]
    memory.durations = with_newest(memory.durations, call.args_hash, kept, MOST_CALLS)
    return runs


def _of_like_runs(call: Call, own_runs: list[float], context: Context) -> Usual | None:
    """None until this very command has run before: one test file says little of another."""
    if len(own_runs) >= OWN_RUNS_NEEDED:
        return figure.of_runs([(0, seconds, False) for seconds in own_runs])
    if call.duration_unreliable or not _is_in_history(call, context):
        return None
    task = call.task or ""
    forms = usual_time.with_runs(context.surroundings.runs[task], call.form_key, [])
    has_run = len(usual_time.real(forms.get(call.form_key, []))) >= figure.FEWEST_RUNS
    return usual_time.of_form(task, forms, call.form_key) if has_run else None


def _length(call: Call, duration: float) -> str:
    return brief(duration) + (", with any wait for approval" if call.includes_wait else "")
