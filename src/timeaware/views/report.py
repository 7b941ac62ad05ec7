"""Where the time went, by project and by day. Sessions are read one at a time."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from statistics import median
from typing import Literal

from timeaware.runtime.base.clock import Zone
from timeaware.runtime.base.durations import DAY, HOUR
from timeaware.runtime.calls.tasks import SLEEP
from timeaware.runtime.commands import durations
from timeaware.runtime.core import usual_time
from timeaware.runtime.core.figure import Usual
from timeaware.runtime.sessions import lookup
from timeaware.runtime.store.sessions import Session

from . import account, entries
from .account import Span, Use
from .entries import Entry
from .losses import Losses

ACTIVE: tuple[Use, ...] = ("model", "tools", "approvals")
CLOCKS_DIFFER = HOUR  # how far the clocks of machines that share a home may differ
MOST_TASKS = 10
MOST_PARTS = 8
RUNS_KEPT = 20  # A trend compares up to this many first runs with as many last runs.
RUNS_FOR_A_TREND = 3  # in each half
NOTABLE = 1.25  # the ratio from which a task is called slower or faster


@dataclass
class Times:
    seconds: dict[Use, float] = field(default_factory=lambda: account.totals([]))

    @property
    def active(self) -> float:
        return sum(self.seconds[use] for use in ACTIVE)


@dataclass
class Task(account.Cost):
    usual: Usual | None = None  # from the project's history, as in `durations`
    # By form (None for the whole task): (end, seconds) of some runs that passed.
    samples: dict[str | None, list[tuple[float, float]]] = field(default_factory=dict)

    def add(self, call: Entry, seconds: float) -> None:
        self.runs += 1
        self.seconds += seconds
        has_room = call.part is None or call.part in self.samples or len(self.samples) < MOST_PARTS
        if call.counts and not call.failed and has_room:
            sample = sorted([*self.samples.get(call.part, []), (call.end, seconds)])
            del sample[RUNS_KEPT:-RUNS_KEPT]
            self.samples[call.part] = sample

    def runs_since(self, earliest: float) -> "usual_time.Forms":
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
        return max(1, median(runs[-half:])) / max(1, median(runs[:half]))

    @property
    def trend(self) -> Literal["slower", "faster", "steady"] | None:
        if (change := self.change) is None:
            return None
        if change >= NOTABLE:
            return "slower"
        return "faster" if change <= 1 / NOTABLE else "steady"


@dataclass
class Project:
    folder: str | None
    sessions: int = 0
    days: dict[str, Times] = field(default_factory=dict)  # by date
    tasks: dict[str, Task] = field(default_factory=dict)

    @property
    def times(self) -> Times:
        return total(self.days.values())

    def costliest(self) -> list[Task]:
        return account.worth_naming(self.tasks.values(), MOST_TASKS)


@dataclass
class Report:
    start: float
    zone: Zone
    projects: list[Project]  # the busiest first
    losses: Losses

    @property
    def times(self) -> Times:
        return total(project.times for project in self.projects)

    def costliest(self, most: int) -> list[Task]:
        tasks = (task for project in self.projects for task in project.costliest())
        return account.worth_naming((task for task in tasks if task.name != SLEEP), most)

    def days(self) -> dict[str, Times]:
        dates = sorted({date for project in self.projects for date in project.days})
        return {
            date: total(project.days[date] for project in self.projects if date in project.days)
            for date in dates
        }


def total(parts: Iterable[Times]) -> Times:
    whole = Times()
    for part in parts:
        for use, seconds in part.seconds.items():
            whole.seconds[use] += seconds
    return whole


def build(
    sessions: Iterable[Session], start: float, now: float, zone: Zone, gap: float | None
) -> Report:
    projects: dict[str, Project] = {}
    losses = Losses()
    lead_in = gap or account.DEFAULT_GAP  # A span that covers `start` began at most this early.
    for session in sessions:
        state = lookup.readable_state(session)
        found = entries.of(lookup.readable_rows(session, start - lead_in), now + CLOCKS_DIFFER)
        spans = [span for span in account.spans(found, gap) if span.use != "away"]
        if not any(span.end > start for span in spans):
            continue
        folder = state.repository
        project = projects.setdefault(folder, Project(folder or None))
        project.sessions += 1
        losses.add(found, start)
        for date, use, seconds in _by_day(spans, start, zone):
            project.days.setdefault(date, Times()).seconds[use] += seconds
        for entry in found:
            if entry.task and entry.seconds is not None and entry.end >= start:
                where = entry.repository or folder
                tasks = projects.setdefault(where, Project(where or None)).tasks
                tasks.setdefault(entry.task, Task(entry.task)).add(entry, entry.seconds)
    busiest = sorted(projects.values(), key=lambda project: project.times.active, reverse=True)
    return Report(start, zone, busiest, losses)


def add_usual_times(report: Report, install: str, now: float) -> None:
    """Sets each task's usual time from the history, or else from the runs in the ledgers."""
    for project in report.projects:
        stored = durations.histories(project.folder, install, now) if project.folder else []
        remembered = durations.pooled(stored)
        for task in project.costliest():
            since = max((history.forgotten_until(task.name) for history in stored), default=0)
            forms = remembered.get(task.name) or task.runs_since(since)
            task.usual = usual_time.of(task.name, forms)


def _by_day(spans: list[Span], earliest: float, zone: Zone) -> Iterator[tuple[str, Use, float]]:
    for use, start, end in spans:
        start = max(start, earliest)
        while start < end:
            until = _end_of_day(start, end, zone)
            yield zone.format("%Y-%m-%d", start), use, until - start
            start = until


def _end_of_day(start: float, end: float, zone: Zone) -> float:
    """The next day's start, or `end` if sooner. A search, since some zones skip midnight."""
    day = zone.day(start)
    if zone.day(end) == day:
        return end
    seconds = range(int(start) + 1, int(min(end, start + 2 * DAY)) + 1)
    place = bisect_left(seconds, True, key=lambda moment: zone.day(moment) != day)
    return seconds[place] if place < len(seconds) else end
