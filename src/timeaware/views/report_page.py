"""A report as one HTML page that runs no script and loads nothing."""

from datetime import date, timedelta
from html import escape
from math import ceil
from string import Template

from timeaware import resources
from timeaware.runtime.base.durations import HOUR, MINUTE
from timeaware.terminal import count

from . import mending
from .account import Use
from .report import ACTIVE, Project, Report, Times
from .report_tasks import Task
from .report_words import (
    day_words,
    folder_of,
    headline,
    hours,
    task_words,
    trend_words,
    usual_words,
)
from .timeline import USE_WORDS
from .timeline_page import shares

STACKED: tuple[Use, ...] = (*ACTIVE, "waiting")
LEFT, RIGHT, TOP, LABELS = 48, 960, 10, 24  # A label is centred, and must fit beside RIGHT.
STEPS = (MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 2 * HOUR, 5 * HOUR, 20 * HOUR, 100 * HOUR)
LABEL_WIDTH = 76
MOST_THINGS = 10


def render(report: Report) -> str:
    days = report.days()
    dates = _every_date(min(days), max(days)) if days else []
    overall = ""
    if len(report.projects) > 1 and days:
        overall = f"<h2>All projects</h2>{_times(report.times, days, dates, height=200)}"
    return Template(resources.template("report.html")).substitute(
        headline=escape(headline(report)),
        savings=_savings(report),
        overall=overall,
        projects="\n".join(_project(project, dates) for project in report.projects),
    )


def _savings(report: Report) -> str:
    rows = [
        f"<dt>{hours(seconds)}<dd><b>{escape(project.name)}</b> {escape(words)}"
        for seconds, project, _, words in mending.things(report, MOST_THINGS)
    ]
    for kind, noun in mending.LOSS_WORDS.items():
        if (loss := report.lost(kind)).seconds >= mending.least_worth_naming(report):
            named = ", ".join(f"{cost.name} ({cost.runs})" for cost in loss.commonest())
            words = count(loss.times, noun) + (named and f", most often {escape(named)}")
            rows.append(f'<dt>{hours(loss.seconds)}<dd class="is-steady">In all, {words}')
    return f"<section><h2>{mending.TITLE}</h2><dl>{''.join(rows)}</dl></section>" if rows else ""


def _project(project: Project, dates: list[str]) -> str:
    about = f"{hours(project.times.active)} active in {count(project.sessions, 'session')}"
    title = f"<h2>{escape(folder_of(project))} <small>{about}</small></h2>"
    times = _times(project.times, project.days, dates, height=130) if project.days else ""
    return f"<section>{title}{times}{_tasks(project.costliest())}</section>"


def _times(whole: Times, days: dict[str, Times], dates: list[str], height: int) -> str:
    bar = shares({use: whole.seconds[use] for use in STACKED if whole.seconds[use]}, hours)
    return f'<div class="chart">{_chart(days, dates, height)}</div>{bar}'


def _chart(days: dict[str, Times], dates: list[str], height: int) -> str:
    """An SVG chart with a column for each day."""
    tallest = max(sum(times.seconds[use] for use in STACKED) for times in days.values())
    step = next((step for step in STEPS if tallest <= 4 * step), 1000 * HOUR)
    lines, floor = max(1, ceil(tallest / step)), height - LABELS
    per_second, slot = (floor - TOP) / (lines * step), (RIGHT - LEFT) / len(dates)
    parts = []
    for line in range(lines + 1):
        y = floor - line * step * per_second
        label = hours(line * step) if line else "0"
        parts.append(f'<line x1="{LEFT}" x2="{RIGHT}" y1="{y:.1f}" y2="{y:.1f}"/>')
        parts.append(f'<text x="{LEFT - 8}" y="{y + 4:.1f}" text-anchor="end">{label}</text>')
    for place, day in enumerate(dates):
        middle = LEFT + (place + 0.5) * slot
        if day in days:
            parts += _column(day, days[day], middle, min(slot * 0.7, 64), floor, per_second)
        if place % ceil(LABEL_WIDTH / slot) == 0:
            at = f'x="{middle:.1f}" y="{floor + 17}"'
            parts.append(f'<text {at} text-anchor="middle">{day_words(day)}</text>')
    about = f'viewBox="0 0 1000 {height}" role="img" aria-label="Time by day"'
    return f"<svg {about}>{''.join(parts)}</svg>"


def _column(
    day: str, times: Times, middle: float, width: float, floor: float, per_second: float
) -> list[str]:
    parts, top = [], floor
    for use in STACKED:
        height = times.seconds[use] * per_second
        top -= height
        place = f'x="{middle - width / 2:.1f}" y="{top:.1f}"'
        size = f'width="{width:.1f}" height="{height:.1f}"'
        title = f"{day_words(day)}: {USE_WORDS[use]} {hours(times.seconds[use])}"
        parts.append(f'<rect class="{use}" {place} {size}><title>{title}</title></rect>')
    return parts


def _tasks(tasks: list[Task]) -> str:
    if not tasks:
        return ""
    rows = ["<tr><th>Task<th>In tools<th><th>Overlap<th>Runs<th>Longest<th>Usually<th>Trend"]
    most = max(1, *(task.in_tools for task in tasks))
    for task in sorted(tasks, key=lambda task: task.in_tools, reverse=True):
        bar = f'<i class="tools" style="width:{task.in_tools / most:.1%}"></i>'
        overlap = hours(task.overlapped) if task.overlapped >= 1 else ""
        cells = [escape(task_words(task)), hours(task.in_tools), bar, overlap, f"{task.runs:,}"]
        cells += hours(task.longest), escape(usual_words(task) or "")
        trend = f'<td class="is-{task.trend or "unknown"}">{trend_words(task) or ""}'
        rows.append("<tr><td>" + "<td>".join(cells) + trend)
    return f'<div class="chart"><table>{"".join(rows)}</table></div>'


def _every_date(first: str, last: str) -> list[str]:
    start = date.fromisoformat(first)
    length = (date.fromisoformat(last) - start).days + 1
    return [(start + timedelta(days)).isoformat() for days in range(length)]
