"""A report for the terminal: one screen, or one project's days and tasks."""

from collections.abc import Sequence

from timeaware.runtime.base.table import width as cells
from timeaware.terminal import Row, columns, count, paint, table, width, wrap

from . import mending
from .report import ACTIVE, Project, Report, Times, total
from .report_words import (
    day_words,
    folder_of,
    headline,
    hours,
    how_much_earlier,
    task_words,
    trend_words,
    usual_words,
)

HEAD = "ACTIVE", "MODEL", "TOOLS", "APPROVALS", "QUESTIONS", "WAITING"
TASKS_HEAD = "TASK", "IN TOOLS", "OVERLAP", "RUNS", "LONGEST"
FIGURES_WIDTH, TASK_FIGURES_WIDTH = 55, 54  # what a row needs beside its name
KEY = "Active is the sum of the next four. Waiting is for your next prompt."
MORE = "For more, add --project NAME, --agent ID, --all or --html FILE."
TASKS_KEY = (
    "Overlap is a task's time in the background or beside another call, which is not in tools. "
    "Usually is from its latest like runs, as in `durations`."
)
MOST_THINGS, FEWEST_PROJECTS = 5, 3


def render(report: Report, lines: int | None) -> str:
    """Fits `lines` by summing up the smaller projects. With None, every project and day shows."""
    top = overview(report)
    if report.only:
        tasks = _tasks(report.only)
        key = f"{KEY} {TASKS_KEY}" if tasks else KEY
        return _joined(top, _days(report), tasks, paint(wrap(key), "dim"))
    key = paint(f"{wrap(KEY)}\n{wrap(MORE)}", "dim")
    if lines is None:
        return _joined(top, projects(report, len(report.projects)), _days(report), key)
    taken = _joined(top, _times("PROJECT", [], report), key).count("\n") + 1
    return _joined(top, projects(report, max(FEWEST_PROJECTS, lines - taken)), key)


def nothing(report: Report) -> str:
    whose = f" of {report.agent}" if report.agent else ""
    where = f" in {folder_of(report.only)}" if report.only else ""
    when = report.zone.dated(report.start)
    return f"No session{whose}{where} since {when}. To look further back, use --since."


def overview(report: Report) -> str:
    rows = []
    for seconds, project, _, words in mending.things(report, MOST_THINGS):
        lead = [hours(seconds)] if report.only else [hours(seconds), _shortened(project.name)]
        rows.append(Row([(cell, "") for cell in lead], words))
    listed = rows and f"{paint(mending.TITLE, 'bold')}\n{table(rows, '  ')}"
    return _joined(wrap(headline(report)), listed or "")


def projects(report: Report, most: int) -> str:
    rows = [(_shortened(project.name), project.times) for project in report.projects]
    if len(rows) > most:
        rest = [times for _, times in rows[most - 1 :]]
        rows[most - 1 :] = [(count(len(rest), "more project"), total(rest))]
    return _times("PROJECT", rows, report)


def _shortened(name: str, taken: int = FIGURES_WIDTH) -> str:
    """A long name keeps its end, which `--project` also takes."""
    room = max(16, width() - taken)
    return name if len(name) <= room else f"..{name[2 - room :]}"


def _days(report: Report) -> str:
    return _times("DAY", [(day_words(day), times) for day, times in report.days().items()], report)


def _times(title: str, rows: list[tuple[str, Times]], report: Report) -> str:
    if len(rows) != 1:
        rows = [*rows, ("In all", report.times)]
    if earlier := report.earlier:
        rows = [*rows, (how_much_earlier(report, earlier).capitalize(), earlier.times)]
    lines = columns([(title, *HEAD), *((name, *_cells(times)) for name, times in rows)])
    head, _, body = lines.partition("\n")
    return f"{paint(head, 'bold')}\n{body}"


def _cells(times: Times) -> list[str]:
    parts = *(times.seconds[use] for use in ACTIVE), times.seconds["waiting"]
    return [_cell(length) for length in (times.active, *parts)]


def _cell(seconds: float) -> str:
    return hours(seconds) if seconds >= 0.5 else "-"


def _tasks(project: Project) -> str:
    tasks = sorted(project.costliest(), key=lambda task: task.in_tools, reverse=True)
    rows: list[Sequence[object]] = [TASKS_HEAD]
    for task in tasks:
        times = _cell(task.in_tools), _cell(task.overlapped), task.runs, hours(task.longest)
        rows.append((_shortened(task_words(task), TASK_FIGURES_WIDTH), *times))
    if (rest := project.times.seconds["tools"] - sum(task.in_tools for task in tasks)) >= 1:
        rows.append(("All other calls", hours(rest)))
    head, *lines = columns(rows).split("\n")
    for place, task in enumerate(tasks):
        usually = ", ".join(filter(None, (usual_words(task), trend_words(task))))
        lines[place] += wrap(usually, " " * (len(head) + 2))[cells(lines[place]) :]
    return "\n".join([paint(f"{head}  USUALLY", "bold"), *lines]) if tasks else ""


def _joined(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))
