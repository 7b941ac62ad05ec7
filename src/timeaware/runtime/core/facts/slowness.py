"""A call that was slow, or slower than usual. Told later, it would mislead."""

from __future__ import annotations

from ...base.durations import brief
from ...base.record import with_newest
from ..context import Context
from ..event import Call
from ..note import Note
from ..state import ReaderFields, SessionFields, memory_in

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
    # For calls that have no place in the project's history. By args_hash: the last runs.
    durations: dict[str, list[float]] = {}


class ReaderMemory(ReaderFields):
    told_slow: list[str] = []  # tasks, each with its variant, or else args_hash


def may_need_runs(call: Call, slow_call: int | None) -> bool:
    shortest = min(SHORTEST_SLOWDOWN, slow_call or SHORTEST_SLOWDOWN)
    return call.outcome in UNFINISHED or (call.duration or 0) >= shortest


def tell(context: Context, note: Note) -> None:
    call = context.event.finished_call
    if context.event.kind == "compaction":
        memory_in(context.reader, ReaderMemory).told_slow = []
    if call is None or call.duration is None or call.asks_person:
        return
    if call.outcome in UNFINISHED:
        _tell_unfinished(call, call.duration, context, note)
        return
    runs = _earlier_runs(call, call.duration, context)
    if may_need_runs(call, context.settings.slow_call):
        _tell_finished(call, call.duration, runs, context, note)


def _tell_unfinished(call: Call, duration: float, context: Context, note: Note) -> None:
    from .. import usual_time

    settings, runs = context.settings, context.surroundings.runs or []
    usual = usual_time.words(runs) if settings.usual and call.outcome != "interrupted" else ""
    if call.outcome == "running" and duration < 1:  # It was sent to the background on purpose.
        if usual and usual_time.cost(runs):
            note.add(f"That call is still running; usually {usual}")
        return
    words = f"That call {UNFINISHED[call.outcome]} after {_length(call, duration)}"
    if usual:
        note.add(f"{words}; usually {usual}")
    elif settings.slow_call and duration >= settings.slow_call:
        note.add(words)


def _tell_finished(
    call: Call, duration: float, runs: list[float], context: Context, note: Note
) -> None:
    from .. import usual_time

    settings, memory = context.settings, memory_in(context.reader, ReaderMemory)
    words = f"That call took {_length(call, duration)}"
    task = call.args_hash if context.surroundings.runs is None else f"{call.task} {call.variant}"
    is_slow = settings.slow_call is not None and duration >= settings.slow_call
    is_old_news = task in memory.told_slow and usual_time.is_within(duration, runs)
    if settings.slowdown and duration >= SHORTEST_SLOWDOWN and usual_time.is_beyond(duration, runs):
        words += f"; usually {usual_time.words(runs)}"
    elif not is_slow or is_old_news:
        return
    note.add(words)
    if note.is_heard and task not in memory.told_slow:
        memory.told_slow = [*memory.told_slow, task][-MOST_TOLD:]


def _earlier_runs(call: Call, duration: float, context: Context) -> list[float]:
    """From the project's history, or else from this session's own, to which this one is added."""
    if call.was_held:
        return []
    if context.surroundings.runs is not None:
        return context.surroundings.runs
    memory = memory_in(context.state, Memory)
    runs = memory.durations.get(call.args_hash, [])
    kept = [*runs, round(duration, 2)][-OWN_RUNS_KEPT:]
    memory.durations = with_newest(memory.durations, call.args_hash, kept, MOST_CALLS)
    return runs if len(runs) >= OWN_RUNS_NEEDED else []


def _length(call: Call, duration: float) -> str:
    return brief(duration) + (", with any wait for approval" if call.includes_wait else "")
