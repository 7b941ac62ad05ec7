"""A report for the terminal, and as JSON."""

from datetime import date

from timeaware.runtime.base import clock
from timeaware.runtime.base.durations import HOUR, MINUTE, brief
from timeaware.runtime.base.table import printable, table
from timeaware.runtime.calls.tasks import SLEEP
from timeaware.terminal import count, indented, paint, tilde, wrap

from .losses import MOST_NAMED, Loss
from .report import Project, Report, Task, Times, total

HEAD = "ACTIVE", "MODEL", "TOOLS", "APPROVALS", "WAITING FOR YOU"
TASKS_SHOWN = 5
SAVINGS = "Where time could be saved"
KEY = (
    "Active time is model, tools and approvals. In a table, approvals include questions. "
    "A task's total includes runs in the background, so it can be more than the time in tools."
)


def render(report: Report) -> str:
    if not report.projects:
        return "No session in that time. Look further back with --since 30d."
    parts = [wrap(headline(report))]
    if lines := savings(report):
        listed = "\n".join(wrap(words, f"  {title:19}") for title, words in lines)
        parts.append(f"{paint(SAVINGS, 'bold')}\n{listed}")
    if len(report.projects) > 1:
        parts.append(_section("All projects", _days(report.days())))
    for project in report.projects:
        title = f"{name_of(project)} ({count(project.sessions, 'session')})"
        parts.append(_section(title, _days(project.days)))
        if tasks := project.costliest()[:TASKS_SHOWN]:
            parts.append(indented(_tasks(tasks)))
    parts.append(paint(wrap(KEY), "dim"))
    return "\n\n".join(parts)


def as_json(report: Report) -> dict[str, object]:
    return {
        "schema": 1,
        "since": clock.utc(report.start),
        **_figures(report.times),
        "could_save": {name: _loss_as_json(loss) for name, loss in vars(report.losses).items()},
        "days": _days_as_json(report.days()),
        "projects": [
            {
                "folder": project.folder,
                "sessions": project.sessions,
                **_figures(project.times),
                "days": _days_as_json(project.days),
                "tasks": [_task_as_json(task) for task in project.costliest()],
            }
            for project in report.projects
        ],
    }


def headline(report: Report) -> str:
    times = report.times
    words = (
        f"Since {report.zone.dated(report.start)}, your agents were active for "
        f"{hours(times.active)}, and waited {hours(times.seconds['waiting'])} for your replies."
    )
    unknown = times.seconds["unknown"]
    return words + (f" A further {hours(unknown)} is unaccounted for." if unknown >= MINUTE else "")


def savings(report: Report) -> list[tuple[str, str]]:
    """A title and a sentence for each kind of loss that occurred."""
    losses, lines = report.losses, []
    for title, loss, what, lead in (
        ("Approvals", losses.approvals, "request", "Asked about most"),
        ("Time-outs, hangs", losses.timeouts, "call", "Most often"),
        ("Repeated failures", losses.repeats, "rerun", "Most often"),
    ):
        if loss.times:
            named = ", ".join(f"{cost.name} ({cost.runs})" for cost in loss.commonest())
            whole = f"{hours(loss.seconds)} in {count(loss.times, what)}."
            lines.append((title, f"{whole} {lead}: {named}." if named else whole))
    if tasks := report.costliest(MOST_NAMED):
        costs = (_cost_words(task, report) for task in tasks)
        lines.append(("Costliest tasks", ", ".join(costs) + "."))
    return lines


def _cost_words(task: Task, report: Report) -> str:
    words = f"{task.name} {hours(task.seconds)}"
    if len(report.projects) > 1:
        own = next(each for each in report.projects if each.tasks.get(task.name) is task)
        words += f" in {short_name_of(own)}"
    trend = trend_words(task)
    return f"{words} ({trend})" if trend else words


def name_of(project: Project) -> str:
    return printable(tilde(project.folder)) if project.folder else "No folder"


def short_name_of(project: Project) -> str:
    return name_of(project).replace("\\", "/").rpartition("/")[2]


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


def _section(title: str, body: str) -> str:
    return f"{paint(title, 'bold')}\n{indented(body)}"


def _days(days: dict[str, Times]) -> str:
    rows = [(day_words(day), *_cells(days[day])) for day in sorted(days)]
    if len(rows) > 1:
        rows.append(("In all", *_cells(total(days.values()))))
    return table([("DAY", *HEAD), *rows])


def _cells(times: Times) -> list[str]:
    seconds = times.seconds
    parts = seconds["model"], seconds["tools"], seconds["approvals"], seconds["waiting"]
    return [hours(length) if length >= 0.5 else "-" for length in (times.active, *parts)]


def _tasks(tasks: list[Task]) -> str:
    rows = [
        (task_words(task), hours(task.seconds), task.runs, usual_words(task), trend_words(task))
        for task in tasks
    ]
    return table([("TASK", "TOTAL", "RUNS", "USUALLY", "TREND"), *rows])


def _figures(times: Times) -> dict[str, int]:
    seconds = {use: round(length) for use, length in times.seconds.items()}
    return {
        "active_seconds": seconds["model"] + seconds["tools"] + seconds["approvals"],
        "model_seconds": seconds["model"],
        "tool_seconds": seconds["tools"],
        "approval_seconds": seconds["approvals"],
        "waiting_seconds": seconds["waiting"],
        "unknown_seconds": seconds["unknown"],
    }


def _days_as_json(days: dict[str, Times]) -> list[dict[str, object]]:
    return [{"date": day, **_figures(days[day])} for day in sorted(days)]


def _task_as_json(task: Task) -> dict[str, object]:
    usual = task.usual
    return {
        "task": task.name,
        "runs": task.runs,
        "total_seconds": round(task.seconds),
        "median_seconds": None if usual is None else round(usual.typical, 2),
        "usually": usual and usual.words,
        "trend": task.trend,
        "form": usual and usual.name,
    }


def _loss_as_json(loss: Loss) -> dict[str, object]:
    tasks = [
        {"task": cost.name, "times": cost.runs, "seconds": round(cost.seconds)}
        for cost in loss.commonest()
    ]
    return {"times": loss.times, "seconds": round(loss.seconds), "tasks": tasks}
