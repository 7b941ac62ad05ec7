"""Works out a task's usual time from its recent runs. Every usual time comes from here."""

from __future__ import annotations

import re

from ..base.durations import DAY, HOUR, brief
from ..base.record import Record
from .event import QUICKEST_FAILURE, SLOW

Run = tuple[float, float, bool]  # when it ended, how long it took, whether it failed
Forms = dict[str, list[Run]]  # a task's runs by form, oldest first

WHOLE = ""  # the form of a task that was not narrowed
FEWEST_RUNS = 2
LASTING = 5  # So many runs in a row are a change, and no accident.
WIDELY = 2  # Durations differ widely when one is over this many times another.
EARLY = 1 / 4  # A failure within this share of the quickest pass stopped early.
RUNS_TO_KNOW_A_FREAK = 8
FREAK = 5  # A freak run is over this many times the next longest.
HALF_LIFE = 3 * DAY  # of a slow run's weight
ACCIDENT_AFTER = 7 * DAY  # A lone slow run is ignored once runs have been quick for this long.
CHECK_WORDS = "check ci clippy jest lint mocha mypy rspec spec test tests tsc verify vet"


class Usual(Record):
    low: float
    typical: float
    high: float
    runs: int
    is_slow: bool  # The task may well be slow the next time.
    weight: float  # ranks slow tasks: the sum of the slow runs, each faded by its age
    last_run: float

    @property
    def words(self) -> str:
        """One figure, or a range where runs differ widely."""
        if self.high < 1:
            return "under 1s"
        if self.is_a_range:
            return f"{brief(max(self.low, 1))} to {brief(self.high)}"
        return brief(max(self.typical, 1))

    @property
    def is_a_range(self) -> bool:
        return self.high > WIDELY * max(self.low, 1)

    @property
    def longest_told(self) -> float:
        return self.high if self.is_a_range else self.typical

    @property
    def is_settled(self) -> bool:
        return self.runs >= FEWEST_RUNS

    def allows(self, seconds: float) -> bool:
        return self.is_settled and seconds <= 1.5 * self.high

    def is_exceeded_by(self, seconds: float) -> bool:
        """Whether a run is clearly slower than usual, even for a task whose runs vary widely."""
        return self.is_settled and not self.allows(seconds) and seconds > WIDELY * self.typical


def of(forms: Forms) -> Usual | None:
    """The usual time over all the given forms. Pass a single form to compare like runs alone."""
    runs = [
        run for like in forms.values() for run in _since_last_change(_without_early_failures(like))
    ]
    if not runs:
        return None
    lengths = _without_a_freak(sorted(seconds for _, seconds, _ in runs))
    middle = (lengths[len(lengths) // 2] + lengths[(len(lengths) - 1) // 2]) / 2
    last_run = max(ended for ended, _, _ in runs)
    slow = [(last_run - ended, took) for ended, took, _ in runs if SLOW <= took <= lengths[-1]]
    return Usual(
        low=lengths[len(lengths) // 4],
        typical=middle,
        high=lengths[-1],
        runs=len(lengths),
        is_slow=len(slow) > 1 or any(age < ACCIDENT_AFTER for age, _ in slow),
        # How often counts for more than how long, or one stall would outrank the daily tests.
        weight=sum(faded((took / SLOW) ** 0.25, age) for age, took in slow),
        last_run=last_run,
    )


def of_form(forms: Forms, form: str) -> Usual | None:
    """The usual time of one form if it has enough runs, else of the whole task."""
    like = of({form: forms.get(form, [])})
    return like if like and like.is_settled else of(forms)


def faded(weight: float, age: float) -> float:
    return float(weight * 0.5 ** (max(0, age) / HALF_LIFE))


def is_check(task: str) -> bool:
    """Whether the task's name is that of a check, as with `pytest` or `npm run test:unit`."""
    words = re.split(r"[\W_]+", task)
    return any(word in CHECK_WORDS.split() or word.endswith(("test", "check")) for word in words)


def _without_early_failures(runs: list[Run]) -> list[Run]:
    """Drops failures that stopped long before the work was done."""
    passed = [seconds for _, seconds, failed in runs if not failed]
    shortest = max(QUICKEST_FAILURE, EARLY * min(passed, default=0))
    return [run for run in runs if not run[2] or run[1] > shortest]


def _since_last_change(runs: list[Run]) -> list[Run]:
    """Drops the runs from before a lasting change of speed."""
    lengths = [seconds for _, seconds, _ in runs]
    for start in range(len(runs) - LASTING, 0, -1):
        earlier, later = sorted(lengths[:start]), lengths[start:]
        quarter = len(earlier) // 4
        low, high = earlier[quarter], earlier[-1 - quarter]
        ran_through = sum(not failed for _, _, failed in runs[start:]) >= FEWEST_RUNS
        if (max(later) * WIDELY < low and ran_through) or min(later) > high * WIDELY:
            return runs[start:]
    return runs


def _without_a_freak(ordered: list[float]) -> list[float]:
    """Drops a longest run that probably hung or was slept through, but not a task's slow form."""
    if len(ordered) > FEWEST_RUNS and ordered[-1] > FREAK * ordered[-2]:
        is_known = len(ordered) >= RUNS_TO_KNOW_A_FREAK and ordered[-2] >= SLOW
        if is_known or ordered[-1] > HOUR:
            return ordered[:-1]
    return ordered
