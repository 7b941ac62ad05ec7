"""The wording that a report's text and its page share."""

from datetime import date

from timeaware.runtime.base import clock
from timeaware.runtime.base.durations import DAY, HOUR, MINUTE, brief
from timeaware.runtime.base.table import printable
from timeaware.runtime.calls.tasks import SLEEP
from timeaware.terminal import tilde

from .report import WEEK, Project, Report
from .report_tasks import Task


def headline(report: Report) -> str:
    times, earlier = report.times, report.earlier
    who = f"{report.agent} was" if report.agent else "your agents were"
    where = f" in {folder_of(report.only)}" if report.only else ""
    words = (
        f"Since {report.zone.dated(report.start)}, {who} active for {hours(times.active)}{where}"
    )
    if earlier:
        words += f", against {hours(earlier.times.active)} {how_much_earlier(report, earlier)}."
    elif report.retention:
        words += f". There is nothing to compare with, as retention is {brief(report.retention)}."
    else:
        words += ". The records do not cover the period before."
    if (unknown := times.seconds["unknown"]) >= max(MINUTE, times.active / 100):
        words += f" In a further {hours(unknown)}, work cannot be told from waiting."
    return words


def how_much_earlier(report: Report, earlier: Report) -> str:
    shift = round(report.end - earlier.end)
    return {DAY: "a day", WEEK: "a week"}.get(shift, f"{shift // DAY} days") + " earlier"


def folder_of(project: Project) -> str:
    return printable(tilde(project.folder)) if project.folder else "No folder"


def hours(seconds: float) -> str:
    """A duration in hours and never days: a week's work is 40h, not 1d16h."""
    return f"{seconds / HOUR:.0f}h" if seconds >= 20 * HOUR else brief(seconds)


def day_words(day: str) -> str:
    return f"{clock.WEEKDAYS[date.fromisoformat(day).weekday()][:3]} {day[5:]}"


def task_words(task: Task) -> str:
    return "waiting (sleep)" if task.name == SLEEP else task.name


def usual_words(task: Task) -> str | None:
    """A figure that is not the whole task's says whose it is."""
    if task.usual is None:
        return None
    return task.usual.words + (f" ({task.usual.scope})" if task.usual.scope else "")


def trend_words(task: Task) -> str | None:
    if task.change is None or task.trend == "steady":
        return task.trend
    return f"{max(task.change, 1 / task.change):.1f}x {task.trend}"
