"""What a task's recent runs say about its next. They are given oldest first."""

from __future__ import annotations

from ..base.durations import MINUTE, brief

TYPE_CHECKING = False
if TYPE_CHECKING:
    Run = tuple[float, float, bool]  # when it ended, how long it took, whether it failed
    Forms = dict[str, list[Run]]  # a task's runs, with like runs together

FEWEST_RUNS = 2
LASTING = 5  # So many runs in a row are a change, and no accident.
WIDELY = 2  # times
COSTLY = MINUTE
RUNS_TO_KNOW_A_FREAK = 8
FREAK = 5  # times the next longest


def current(runs: list[Run]) -> list[float]:
    """Their durations, without those from before a lasting change."""
    lengths = [seconds for _, seconds, _ in runs]
    for start in range(len(runs) - LASTING, 0, -1):
        earlier, later = sorted(lengths[:start]), lengths[start:]
        quarter = len(earlier) // 4
        low, high = earlier[quarter], earlier[-1 - quarter]
        # A run that fails is often quick only because it stops early.
        ran_through = sum(not failed for _, _, failed in runs[start:]) >= FEWEST_RUNS
        if (max(later) * WIDELY < low and ran_through) or min(later) > high * WIDELY:
            return later
    return lengths


def median(lengths: list[float]) -> float:
    ordered = sorted(lengths)
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2


def cost(lengths: list[float]) -> float:
    """The time in its long runs, or 0 for a task that is not worth a word."""
    long = [seconds for seconds in _ordinary(lengths) if seconds >= COSTLY]
    return sum(long) if len(long) >= FEWEST_RUNS else 0


def is_within(seconds: float, lengths: list[float]) -> bool:
    return len(lengths) >= FEWEST_RUNS and seconds <= 1.5 * max(_ordinary(lengths))


def is_beyond(seconds: float, lengths: list[float]) -> bool:
    """Clearly slower than usual, and not just the slow kind of a task that has two."""
    if len(lengths) < FEWEST_RUNS or is_within(seconds, lengths):
        return False
    return seconds > WIDELY * median(lengths)


def words(lengths: list[float]) -> str:
    """One figure, or a range where runs differ widely. Nothing, with too few of them."""
    if len(lengths) < FEWEST_RUNS:
        return ""
    ordered = _ordinary(lengths)
    low, high = ordered[len(ordered) // 4], ordered[-1]
    if high < 1:
        return "under 1s"
    if high > WIDELY * max(low, 1):
        return f"{brief(max(low, 1))} to {brief(high)}"
    return brief(max(median(ordered), 1))


def _ordinary(lengths: list[float]) -> list[float]:
    """Shortest first, and without a lone run that hung."""
    ordered = sorted(lengths)
    if len(ordered) >= RUNS_TO_KNOW_A_FREAK and ordered[-1] > FREAK * ordered[-2]:
        ordered.pop()
    return ordered
