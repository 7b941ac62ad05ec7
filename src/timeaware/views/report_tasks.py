"""What one task cost in a report's period, how long it usually takes, and its trend."""

from dataclasses import dataclass, field
from statistics import median
from typing import Literal

from timeaware.runtime.commands import durations
from timeaware.runtime.core import usual_time
from timeaware.runtime.core.figure import Usual

from . import account
from .entries import Entry

MOST_PARTS = 8
RUNS_KEPT = 20  # A trend compares up to this many first runs with as many last runs.
RUNS_FOR_A_TREND = 3  # in each half
NOTABLE = 1.25  # the ratio from which a task is called slower or faster


@dataclass
class Task(account.Cost):
    in_tools: float = 0  # the part of `seconds` in which the agent waited for this task
    longest: float = 0
    usual: Usual | None = None  # from the project's history, as in `durations`
    # By form (None for the whole task): (end, seconds) of some runs that passed.
    samples: dict[str | None, list[tuple[float, float]]] = field(default_factory=dict)

    def add(self, call: Entry, seconds: float, in_tools: float) -> None:
        """Both figures are the call's within the period."""
        self.runs += 1
        self.seconds += seconds
        self.in_tools += in_tools
        self.longest = max(self.longest, seconds)
        has_room = call.part is None or call.part in self.samples or len(self.samples) < MOST_PARTS
        if call.counts and not call.failed and has_room:
            sample = sorted([*self.samples.get(call.part, []), (call.end, call.seconds or 0)])
            del sample[RUNS_KEPT:-RUNS_KEPT]
            self.samples[call.part] = sample

    @property
    def overlapped(self) -> float:
        """The time that it ran in the background or beside another call."""
        return max(0, self.seconds - self.in_tools)

    def runs_since(self, earliest: float) -> usual_time.Forms:
        return {
            form or "": [(ended, seconds, False) for ended, seconds in sample if ended > earliest]
            for form, sample in self.samples.items()
        }

    @property
    def change(self) -> float | None:
        """The later runs' median over the earlier runs', in the form of the task that cost most."""
        like = ([seconds for _, seconds in sample] for sample in self.samples.values())
        runs: list[float] = max(like, key=sum, default=[])
        half = len(runs) // 2
        if half < RUNS_FOR_A_TREND:
            return None
        earlier, later = runs[:half], runs[-half:]
        change = max(1, median(later)) / max(1, median(earlier))
        quicker, slower = sorted([sorted(earlier), sorted(later)], key=median)
        overlaps = slower[half // 4] <= quicker[-1 - half // 4]  # Then the change may be chance.
        return None if overlaps and not 1 / NOTABLE < change < NOTABLE else change

    @property
    def trend(self) -> Literal["slower", "faster", "steady"] | None:
        if (change := self.change) is None:
            return None
        if change >= NOTABLE:
            return "slower"
        return "faster" if change <= 1 / NOTABLE else "steady"


def add_usual_times(tasks: list[Task], folder: str | None, install: str, now: float) -> None:
    """Sets each task's usual time from the history, or else from the runs in the ledgers."""
    stored = durations.histories(folder, install, now) if folder else []
    remembered = durations.pooled(stored)
    for task in tasks:
        since = max((history.forgotten_until(task.name) for history in stored), default=0)
        task.usual = usual_time.of(task.name, remembered.get(task.name) or task.runs_since(since))
