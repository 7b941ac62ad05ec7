"""Where the time went, by project and by day. Sessions are read one at a time."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from math import ceil

from timeaware.runtime import settings
from timeaware.runtime.base.clock import Zone
from timeaware.runtime.base.durations import DAY
from timeaware.runtime.sessions import lookup
from timeaware.runtime.store.sessions import Session

from . import account, entries, losses, project_names, report_tasks
from .account import Span, Use
from .entries import Entry
from .report_tasks import Task

Progress = Callable[[Sequence[Session], str], AbstractContextManager[Iterable[Session]]]
ACTIVE: tuple[Use, ...] = ("model", "tools", "approvals", "questions")
MOST_TASKS = 10
WEEK = 7 * DAY


@dataclass
class Times:
    seconds: dict[Use, float] = field(default_factory=lambda: account.totals([]))

    @property
    def active(self) -> float:
        return sum(self.seconds[use] for use in ACTIVE)


@dataclass
class Project:
    folder: str | None
    name: str = ""  # the shortest end of the folder that tells it from the report's others
    sessions: int = 0
    days: dict[str, Times] = field(default_factory=lambda: defaultdict(Times))  # by date
    tasks: dict[str, Task] = field(default_factory=dict)
    lost: dict[losses.Kind, losses.Loss] = field(default_factory=lambda: defaultdict(losses.Loss))

    @property
    def times(self) -> Times:
        return total(self.days.values())

    def costliest(self) -> list[Task]:
        return account.worth_naming(self.tasks.values(), MOST_TASKS)


@dataclass
class Report:
    start: float
    end: float
    zone: Zone
    agent: str | None
    projects: list[Project] = field(default_factory=list)  # the busiest first
    only: Project | None = None  # the project that was asked about
    earlier: "Report | None" = None  # the period before, if the records cover all of it
    retention: int | None = None  # set if it is too short to keep the period before

    @property
    def times(self) -> Times:
        return total(project.times for project in self.projects)

    def lost(self, kind: losses.Kind) -> losses.Loss:
        return losses.total(project.lost[kind] for project in self.projects)

    def days(self) -> dict[str, Times]:
        dates = sorted({date for project in self.projects for date in project.days})
        return {
            date: total(project.days[date] for project in self.projects if date in project.days)
            for date in dates
        }

    def narrow_to(self, name: str, install: str) -> None:
        folder = project_names.meant(name, [each.folder or "" for each in self.projects], install)
        for report in filter(None, (self, self.earlier)):
            report.projects = [each for each in report.projects if each.folder == folder]
        self.only = self.projects[0] if self.projects else Project(folder)


def total(parts: Iterable[Times]) -> Times:
    whole = Times()
    for part in parts:
        for use, seconds in part.seconds.items():
            whole.seconds[use] += seconds
    return whole


def build(install: str, length: float, now: float, agent: str | None, progress: Progress) -> Report:
    """The last `length` seconds, beside the same hours of the day or days of the week before."""
    chosen = settings.load(agent or "", install)
    known = [(used, each) for used, each in lookup.known(install) if agent in (None, each.agent)]

    def read(end: float) -> Report:
        report = Report(max(0, end - length), end, Zone(chosen.timezone), agent)
        sessions = [session for used, session in known if used >= report.start]
        with progress(sessions, "Reading sessions") as shown:
            report.projects = _projects(shown, report, chosen.gap)
        return report

    report = read(now)
    for project in report.projects:
        report_tasks.add_usual_times(project.costliest(), project.folder, install, now)
    shift = WEEK if DAY < length < WEEK else DAY * max(1, ceil(length / DAY))
    if chosen.retention and shift + length > chosen.retention:
        report.retention = chosen.retention
    elif known:
        last_used, oldest = known[-1]
        if (lookup.readable_state(oldest).started or last_used) <= report.start - shift:
            report.earlier = read(now - shift)
    return report


def _projects(sessions: Iterable[Session], report: Report, gap: float | None) -> list[Project]:
    projects: dict[str, Project] = {}
    # A span at either edge of the period is known only from rows that ended outside it.
    first, last = report.start - (gap or account.DEFAULT_GAP), report.end + account.LONGEST_APPROVAL
    for session in sessions:
        found = entries.of(lookup.readable_rows(session, first, last))
        if spans := list(_by_day(account.spans(found, gap), report)):
            _add(projects, lookup.readable_state(session).repository, found, spans, report)
    for folder, name in project_names.shortest(list(projects)).items():
        projects[folder].name = name
    return sorted(projects.values(), key=lambda project: project.times.active, reverse=True)


def _add(
    projects: dict[str, Project],
    own: str,
    session: list[Entry],
    spans: list[tuple[str, Span]],
    report: Report,
) -> None:
    """Tasks and losses take their time from the spans, so they are parts of a project's times."""

    def project_of(entry: Entry | None) -> Project:
        folder = (entry and entry.repository) or own
        return projects.get(folder) or projects.setdefault(folder, Project(folder or None))

    project_of(None).sessions += 1
    took: dict[Entry | None, float] = defaultdict(float)
    for date, (use, start, end, cause) in spans:
        project_of(cause).days[date].seconds[use] += end - start
        took[cause] += end - start if use in ACTIVE else 0
    for entry in session:
        if entry.end < report.start or entry.start > report.end:
            continue
        if kind := losses.kind_of(entry, took[entry]):
            project_of(entry).lost[kind].add(entry.name, took[entry])
        if entry.task and entry.seconds is not None:
            task = project_of(entry).tasks.setdefault(entry.task, Task(entry.task))
            task.add(entry, entry.seconds - max(0, report.start - entry.start), took[entry])


def _by_day(spans: list[Span], report: Report) -> Iterator[tuple[str, Span]]:
    """The parts of the spans that are in the period, cut at midnight, each with its date."""
    date, midnight = "", 0.0
    for span in spans:
        if span.use == "away":
            continue
        if report.start <= span.start < span.end <= min(midnight, report.end):
            yield date, span  # Most spans need no cut.
            continue
        start, end = max(span.start, report.start), min(span.end, report.end)
        while start < end:
            if start >= midnight:
                date = report.zone.format("%Y-%m-%d", start)
                midnight = _next_day(start, report.zone)
            yield date, Span(span.use, start, min(end, midnight), span.cause)
            start = midnight


def _next_day(moment: float, zone: Zone) -> float:
    """When the next day starts. A search, since some zones skip midnight."""
    day, seconds = zone.day(moment), range(int(moment) + 1, int(moment) + 2 * DAY)
    return seconds[bisect_left(seconds, True, key=lambda second: zone.day(second) != day)]
