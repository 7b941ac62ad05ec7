"""What a task's recent runs say about its next. Runs are durations, oldest first."""

from __future__ import annotations

from ..base.durations import MINUTE, brief

FEWEST_RUNS = 2
LASTING = 5  # So many runs in a row are a change, and no accident.
WIDELY = 2  # times
COSTLY = MINUTE


def current(runs: list[float]) -> list[float]:
    """Without those from before a lasting change."""
    for start in range(len(runs) - LASTING, 0, -1):
        earlier, later = sorted(runs[:start]), runs[start:]
        quarter = len(earlier) // 4
        low, high = earlier[quarter], earlier[-1 - quarter]
        if max(later) * WIDELY < low or min(later) > high * WIDELY:
            return later
    return runs


def median(runs: list[float]) -> float:
    ordered = sorted(runs)
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2


def cost(runs: list[float]) -> float:
    """The time in its long runs, or 0 for a task that is not worth a word."""
    long = [seconds for seconds in current(runs) if seconds >= COSTLY]
    return sum(long) if len(long) >= FEWEST_RUNS else 0


def is_within(seconds: float, runs: list[float]) -> bool:
    return len(runs) >= FEWEST_RUNS and seconds <= 1.5 * max(current(runs))


def is_beyond(seconds: float, runs: list[float]) -> bool:
    """Clearly slower than usual, and not just the slow kind of a task that has two."""
    if len(runs) < FEWEST_RUNS or is_within(seconds, runs):
        return False
    return seconds > WIDELY * median(current(runs))


def words(runs: list[float]) -> str:
    """One figure, or a range where runs differ widely. Nothing, with too few of them."""
    if len(runs) < FEWEST_RUNS:
        return ""
    ordered = sorted(current(runs))
    low, high = ordered[len(ordered) // 4], ordered[-1]
    if high < 1:
        return "under 1s"
    if high > WIDELY * max(low, 1):
        return f"{brief(max(low, 1))} to {brief(high)}"
    return brief(max(median(ordered), 1))
