"""A report as JSON."""

from timeaware.runtime.base import clock

from .losses import Loss
from .mending import LOSS_WORDS
from .report import Project, Report, Times
from .report_tasks import Task


def as_json(report: Report) -> dict[str, object]:
    earlier = report.earlier
    return {
        "schema": 1,
        **_period(report),
        "earlier": earlier and _period(earlier),
        "could_save": {kind: _loss_as_json(report.lost(kind)) for kind in LOSS_WORDS},
        "days": _days_as_json(report.days()),
        "projects": list(map(_project_as_json, report.projects)),
    }


def _period(report: Report) -> dict[str, object]:
    limits = {"since": clock.utc(report.start), "until": clock.utc(report.end)}
    return {**limits, **_figures(report.times)}


def _project_as_json(project: Project) -> dict[str, object]:
    return {
        "folder": project.folder,
        "sessions": project.sessions,
        **_figures(project.times),
        "could_save": {kind: _loss_as_json(project.lost[kind]) for kind in LOSS_WORDS},
        "days": _days_as_json(project.days),
        "tasks": [_task_as_json(task) for task in project.costliest()],
    }


def _figures(times: Times) -> dict[str, int]:
    seconds = {use: round(length) for use, length in times.seconds.items()}
    approvals = seconds["approvals"] + seconds["questions"]
    return {
        "active_seconds": seconds["model"] + seconds["tools"] + approvals,
        "model_seconds": seconds["model"],
        "tool_seconds": seconds["tools"],
        "approval_seconds": approvals,
        "question_seconds": seconds["questions"],  # a part of `approval_seconds`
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
        "tool_seconds": round(task.in_tools),
        "longest_seconds": round(task.longest, 2),
    }


def _loss_as_json(loss: Loss) -> dict[str, object]:
    tasks = [
        {"task": cost.name, "times": cost.runs, "seconds": round(cost.seconds)}
        for cost in loss.commonest()
    ]
    return {"times": loss.times, "seconds": round(loss.seconds), "tasks": tasks}
