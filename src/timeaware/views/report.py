"""Where the time went, by project and by day. Sessions are read one at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from statistics import median
from typing import TYPE_CHECKING, Literal

from timeaware.runtime.base.clock import Zone
from timeaware.runtime.base.durations import DAY, HOUR
from timeaware.runtime.commands import lookup
from timeaware.runtime.core import usual_time
from timeaware.runtime.store.sessions import Session

from . import account, entries
from .account import Span, Use
from .entries import Entry

if TYPE_CHECKING:
    from timeaware.runtime.core.usual_time import Run

ACTIVE: tuple[Use, ...] = ("model", "tools", "approvals")
CLOCKS_DIFFER = HOUR  # between machines that share a home
MOST_TASKS = 10
MOST_PARTS = 8
RUNS_KEPT = 20  # of the first, and as many of the last
RUNS_FOR_A_TREND = 3  # on each side
NOTABLE = 1.25  # times


@dataclass
class Times:
    seconds: dict[Use, float] = field(default_factory=lambda: account.totals([]))

    @property
    def active(self) -> float:
        return sum(self.seconds[use] for use in ACTIVE)

    def add(self, other: "Times") -> None:
        for use, seconds in other.seconds.items():
            self.seconds[use] += seconds


@dataclass
class Task(account.Cost):
    # For the whole task and each part: some of its runs.
    samples: dict[str | None, list["Run"]] = field(default_factory=dict)
    counts: Counter[str | None] = field(default_factory=Counter)

    def add(self, call: Entry, seconds: float) -> None:
        self.runs += 1
        self.seconds += seconds
        if not call.came_to_an_end or self._has_no_room_for(call.part):
            return
        self.counts[call.part] += 1
        sample = sorted([*self.samples.get(call.part, []), (call.end, seconds, call.failed)])
        del sample[RUNS_KEPT:-RUNS_KEPT]
        self.samples[call.part] = sample

    def _has_no_room_for(self, part: str | None) -> bool:
        return part is not None and part not in self.samples and len(self.samples) >= MOST_PARTS

    @property
    def comparable(self) -> list["Run"]:
        """Like runs, oldest first: of the whole task, or else of the part that most runs were."""
        if None in self.samples:
            return self.samples[None]
        commonest = max(self.counts, key=self.counts.__getitem__, default=None)
        return self.samples[commonest] if self.counts[commonest] > self.runs / 2 else []

    @property
    def usual_seconds(self) -> float | None:
        lengths = usual_time.current(self.comparable[-RUNS_KEPT:])
        return median(lengths) if len(lengths) >= usual_time.FEWEST_RUNS else None

    @property
    def usual(self) -> str:
        return usual_time.words(usual_time.current(self.comparable[-RUNS_KEPT:]))

    @property
    def change(self) -> float | None:
        """The later half of its runs against the earlier half."""
        runs = [seconds for _, seconds, _ in self.comparable]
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

    @property
    def times(self) -> Times:
        return total(project.times for project in self.projects)

    def days(self) -> dict[str, Times]:
        dates = sorted({date for project in self.projects for date in project.days})
        return {
            date: total(project.days[date] for project in self.projects if date in project.days)
            for date in dates
        }


def total(parts: Iterable[Times]) -> Times:
    whole = Times()
    for part in parts:
        whole.add(part)
    return whole


def build(
    sessions: Iterable[Session], start: float, now: float, zone: Zone, gap: float | None
) -> Report:
    projects: dict[str, Project] = {}
    lead_in = gap or account.DEFAULT_GAP  # What goes on at the start began no longer ago.
    for session in sessions:
        state = lookup.readable_state(session)
        found = entries.of(lookup.readable_rows(session, start - lead_in), now + CLOCKS_DIFFER)
        spans = [span for span in account.spans(found, gap) if span.use != "away"]
        if not any(span.end > start for span in spans):
            continue
        folder = state.repository
        project = projects.setdefault(folder, Project(folder or None))
        project.sessions += 1
        for date, use, seconds in _by_day(spans, start, zone):
            project.days.setdefault(date, Times()).seconds[use] += seconds
        for entry in found:
            if entry.task and entry.seconds is not None and entry.end >= start:
                project.tasks.setdefault(entry.task, Task(entry.task)).add(entry, entry.seconds)
    busiest = sorted(projects.values(), key=lambda project: project.times.active, reverse=True)
    return Report(start, zone, busiest)


def _by_day(spans: list[Span], earliest: float, zone: Zone) -> Iterator[tuple[str, Use, float]]:
    for use, start, end in spans:
        start = max(start, earliest)
        while start < end:
            midnight = zone.from_wall_clock((zone.day(start) + 1) * DAY)
            until = min(end, midnight) if midnight > start else end
            yield zone.format("%Y-%m-%d", start), use, until - start
            start = until
