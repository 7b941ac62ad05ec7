"""Picks the few things in a report that are worth mending."""

from collections.abc import Iterator
from typing import NamedTuple

from timeaware.runtime.base.durations import MINUTE
from timeaware.runtime.calls.tasks import SLEEP
from timeaware.terminal import count

from .losses import Kind, Loss
from .report import Project, Report
from .report_tasks import Task
from .report_words import hours, trend_words, usual_words

TITLE = "Worth mending"
TRIFLE, TRIFLING_SHARE = 5 * MINUTE, 1 / 500  # the share is of the active time
LOSS_WORDS: dict[Kind, str] = {
    "approvals": "approval",
    "timeouts": "hang",
    "repeats": "repeated failure",
}


class Thing(NamedTuple):
    seconds: float
    project: Project
    kind: str
    words: str


def things(report: Report, most: int) -> list[Thing]:
    """The largest first. The worst of each kind has a place, or slow tasks would hide a hang."""
    least = least_worth_naming(report)
    found = (thing for project in report.projects for thing in _of_project(project, least))
    ranked = sorted(found, key=_largest_first)
    worst = {thing.kind: thing for thing in reversed(ranked)}
    ranked.sort(key=lambda thing: thing is not worst[thing.kind])
    return sorted(ranked[:most], key=_largest_first)


def least_worth_naming(report: Report) -> float:
    return max(TRIFLE, report.times.active * TRIFLING_SHARE)


def _largest_first(thing: Thing) -> float:
    return -thing.seconds


def _of_project(project: Project, least: float) -> Iterator[Thing]:
    for kind in LOSS_WORDS:
        if (loss := project.lost[kind]).seconds >= least:
            yield Thing(loss.seconds, project, kind, _loss_words(kind, loss))
    for task in project.costliest():
        named_above = (
            project.lost[kind].by_task.get(task.name) for kind in ("timeouts", "repeats")
        )
        rest = task.in_tools - sum(cost.seconds for cost in named_above if cost)
        if task.name != SLEEP and rest >= least:
            yield Thing(task.in_tools, project, "task", _task_words(task))


def _loss_words(kind: Kind, loss: Loss) -> str:
    words = count(loss.times, LOSS_WORDS[kind])
    worst = max(loss.by_task.values(), key=lambda cost: cost.seconds)
    if not worst.name:
        return words
    if worst.runs == loss.times:
        return f"{words} of {worst.name}"
    return f"{words} ({worst.name}: {hours(worst.seconds)})"


def _task_words(task: Task) -> str:
    """Gives the longest run, where the usual time does not explain the total."""
    parts, usual = [count(task.runs, "run")], task.usual
    expected = task.runs * usual.typical if usual and usual.is_sure else 0
    if 0 < expected <= 2 * task.seconds:  # A larger figure is not true of most of these runs.
        parts.append(f"usually {usual_words(task)}")
    if task.runs > 1 and not expected / 2 <= task.seconds <= 2 * expected:
        parts.append(f"up to {hours(task.longest)}")
    if task.trend == "slower":
        parts.append(f"now {trend_words(task)}")
    return f"{task.name}: {', '.join(parts)}"
