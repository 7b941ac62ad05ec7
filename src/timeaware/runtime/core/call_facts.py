"""Facts about one tool call: slow, slower than usual, or failing again."""

from __future__ import annotations

from ..settings import Settings
from . import note
from .event import Call, Event
from .state import Reader, State, remember

SLOWDOWN_FLOOR = 10
RUNS_KEPT = 5


def time_call(event: Event, state: State) -> None:
    """For agents that give no duration: pair each result with its start."""
    if event.call is None:
        return
    key = event.subagent + event.call.args_hash
    if event.kind == "call_start":
        remember(state.running, key, event.time, 32)
    elif key in state.running:
        event.call.duration = max(0, event.time - state.running.pop(key))
        event.call.includes_wait = True


def record(event: Event, state: State, reader: Reader, settings: Settings) -> list[str]:
    """Remember the call. Its facts are for this event alone: told later, they would mislead."""
    call = event.call
    if call is None or event.kind != "call":
        return []
    state.edits += bool(call.edits and call.success)
    return _slowness(call, state, settings) + _repeat(call, event.time, state, reader, settings)


def times_failed(call: Call, reader: Reader) -> int:
    return int(reader.failures[call.args_hash][2]) if call.args_hash in reader.failures else 0


def _slowness(call: Call, state: State, settings: Settings) -> list[str]:
    if call.duration is None or call.asks_person:
        return []
    runs = state.durations.get(call.args_hash, [])
    remember(state.durations, call.args_hash, [*runs, round(call.duration, 2)][-RUNS_KEPT:], 128)
    if settings.slowdown and call.duration >= SLOWDOWN_FLOOR and len(runs) >= 3:
        usual = _median(runs)
        if call.duration > 2 * usual:
            return [note.took(call, usual)]
    return [note.took(call)] if settings.slow_call and call.duration >= settings.slow_call else []


def _repeat(call: Call, now: float, state: State, reader: Reader, settings: Settings) -> list[str]:
    failure, then, count, edits = reader.failures.pop(call.args_hash, ["", now, 0, 0])
    if not call.failure:
        return []
    in_window = now - then <= (settings.retry_window or float("inf"))
    count = count + 1 if (failure, edits) == (call.failure, state.edits) and in_window else 1
    remember(reader.failures, call.args_hash, [call.failure, now, count, state.edits], 16)
    doubled = count > 1 and count & (count - 1) == 0
    return [note.repeat_failure(now - then, count)] if doubled and settings.retry_window else []


def _median(values: list[float]) -> float:
    ordered = sorted(values)
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
