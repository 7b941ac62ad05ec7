"""A call that was slow, or slower than usual. Told later, it would mislead."""

from __future__ import annotations

from ...base.durations import brief
from ...base.record import Record, part_of, with_newest
from ..context import Context
from ..event import Call
from ..note import Note

SHORTEST_SLOWDOWN = 10
RUNS_NEEDED = 3
RUNS_KEPT = 5
MOST_CALLS = 128
UNFINISHED = {
    "running": "That call is still running after {}",
    "timed-out": "That call timed out after {}",
    "interrupted": "That call was interrupted after {}",
}


class Memory(Record):
    durations: dict[str, list[float]] = {}  # args_hash: its last runs


def tell(context: Context, note: Note) -> None:
    call, settings = context.event.finished_call, context.settings
    if call is None or call.duration is None or call.asks_person:
        return
    is_slow = settings.slow_call is not None and call.duration >= settings.slow_call
    if call.outcome in UNFINISHED:
        if is_slow:
            note.add(UNFINISHED[call.outcome].format(_length(call, call.duration)))
        return
    runs = [] if call.was_held else _earlier_runs(context, call, call.duration)
    took = f"That call took {_length(call, call.duration)}"
    if settings.slowdown and _is_slowdown(call.duration, runs):
        usual = _median(runs)
        note.add(f"{took}; usually {brief(usual) if usual >= 1 else 'under 1s'}")
    elif is_slow:
        note.add(took)


def _earlier_runs(context: Context, call: Call, duration: float) -> list[float]:
    """Also remembers this one."""
    memory = part_of(context.state, Memory)
    runs = memory.durations.get(call.args_hash, [])
    kept = [*runs, round(duration, 2)][-RUNS_KEPT:]
    memory.durations = with_newest(memory.durations, call.args_hash, kept, MOST_CALLS)
    return runs


def _length(call: Call, duration: float) -> str:
    return brief(duration) + (", with any wait for approval" if call.includes_wait else "")


def _is_slowdown(duration: float, runs: list[float]) -> bool:
    if duration < SHORTEST_SLOWDOWN or len(runs) < RUNS_NEEDED:
        return False
    return duration > 2 * _median(runs)


def _median(values: list[float]) -> float:
    ordered = sorted(values)
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
