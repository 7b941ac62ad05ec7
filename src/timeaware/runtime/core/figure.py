"""One figure for runs that are alike, or none where none would be true."""

from __future__ import annotations

from ..base.durations import DAY, HOUR, brief
from ..base.record import Record
from .event import SLOW
from .note import task_name

Run = tuple[float, float, bool]  # when it ended, how long it took, whether it may have failed

FEWEST_RUNS = 2
LASTING = 3  # So many like runs in a row are a change, and no accident.
WEIGHED = 7  # Where the last three runs differ, this many are weighed.
MAJORITY = 0.6  # the share of the weighed runs that a figure must be true of
RECENT = 10  # The slowest of this many runs sets what is overdue.
WIDELY = 2  # Durations differ widely when one is over this many times another.
SHORTEST = 5  # When durations are compared, a shorter one counts as this many seconds.
RUNS_TO_KNOW_A_FREAK = 8
FREAK = 5  # A freak run is over this many times the next longest.
HALF_LIFE = 3 * DAY  # of a run's part in how much a task is used


class Usual(Record):
    task: str
    scope: str
    typical: float
    is_steady: bool  # Most recent runs were near `typical`. If not, no figure is told.
    high: float  # the slowest recent run
    runs: int
    uses: float  # its runs, of which older ones count less, as of its last run
    first_run: float
    last_run: float

    @property
    def name(self) -> str:
        return f"{self.task} {self.scope}".strip()

    @property
    def name_in_a_note(self) -> str:
        """Empty if the name is not safe to put in a note."""
        return task_name(self.task, self.scope)

    @property
    def words(self) -> str:
        if not self.is_steady:
            return "varies"
        return "under 1s" if self.typical < 1 else brief(self.typical)

    @property
    def is_settled(self) -> bool:
        return self.runs >= FEWEST_RUNS

    @property
    def is_sure(self) -> bool:
        """Whether "usually" would be true of its figure."""
        return self.is_settled and self.is_steady

    @property
    def is_slow(self) -> bool:
        """Whether a run that agrees with its figure may be slow."""
        return self.is_steady and self.typical >= (SLOW / WIDELY if self.is_settled else SLOW)

    @property
    def weight(self) -> float:
        """How often counts for more than how long, or one stall would outrank the daily tests."""
        return float(self.uses * (self.typical / SLOW) ** 0.25) if self.is_slow else 0

    def agrees_with(self, other: Usual) -> bool:
        return self.is_steady and are_alike(self.typical, other.typical)

    def corrects(self, heard: float) -> bool:
        """Whether a figure that the model heard would now mislead it."""
        matters = max(heard, self.typical) >= SLOW / WIDELY
        return self.is_steady and matters and not are_alike(self.typical, heard)

    def allows(self, seconds: float) -> bool:
        return self.is_settled and seconds <= 1.5 * self.high

    def is_exceeded_by(self, seconds: float) -> bool:
        """Whether a run is half as long again as the slowest recent one, and twice the figure."""
        return self.is_settled and not self.allows(seconds) and seconds > WIDELY * self.typical


def of_runs(runs: list[Run], task: str = "", scope: str = "") -> Usual:
    """`runs` must not be empty."""
    runs = sorted(runs, key=lambda run: run[0])
    lengths, last_run = [seconds for _, seconds, _ in runs], runs[-1][0]
    steady = _steady_length(lengths)
    return Usual(
        task=task,
        scope=scope,
        typical=_median(lengths[-LASTING:]) if steady is None else steady,
        is_steady=steady is not None,
        high=_slowest(sorted(lengths[-RECENT:])),
        runs=len(runs),
        uses=sum(faded(1, last_run - ended) for ended, _, _ in runs),
        first_run=runs[0][0],
        last_run=last_run,
    )


def are_alike(one: float, other: float, times: float = WIDELY) -> bool:
    return max(one, other) <= times * max(min(one, other), SHORTEST)


def faded(weight: float, age: float) -> float:
    return float(weight * 0.5 ** (max(0, age) / HALF_LIFE))


def _steady_length(lengths: list[float]) -> float | None:
    """The median of the last three if they agree, or else one that most of the last seven had."""
    last, weighed = lengths[-LASTING:], lengths[-WEIGHED:]
    if all(are_alike(each, _median(last)) for each in last):
        return _median(last)
    for middle in _median(last), _median(weighed):
        if sum(are_alike(each, middle) for each in weighed) >= MAJORITY * len(weighed):
            return middle
    return None


def _median(lengths: list[float]) -> float:
    """`statistics` takes the hook too long to import."""
    ordered = sorted(lengths)
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2


def _slowest(ordered: list[float]) -> float:
    """The longest run, unless it is a freak that probably hung or was slept through."""
    if len(ordered) > FEWEST_RUNS and ordered[-1] > FREAK * ordered[-2]:
        is_known = len(ordered) >= RUNS_TO_KNOW_A_FREAK and ordered[-2] >= SLOW
        if is_known or ordered[-1] > HOUR:
            return ordered[-2]
    return ordered[-1]
