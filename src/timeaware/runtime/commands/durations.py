"""List how long this project's tasks take."""

from __future__ import annotations

import argparse
import json
import os
from typing import TYPE_CHECKING

from .. import settings
from ..base import clock, project
from ..base.durations import brief
from ..core import usual_time
from ..store.history import WHOLE, History
from . import lookup
from .table import table

if TYPE_CHECKING:
    from ..core.usual_time import Forms

EXAMPLES = """
  timeaware durations          the longest first
  timeaware durations --json   for a program
"""


class Task:
    def __init__(self, name: str, variants: Forms) -> None:
        """A task that never ran whole is shown by the part of it that ran most often."""
        runs = sorted(variants.get(WHOLE) or max(variants.values(), key=len))
        self.name = name
        self.is_whole = WHOLE in variants
        self.seconds = usual_time.current(runs)
        self.median = usual_time.median(self.seconds)
        self.last_run = max(ended for ended, _, _ in runs)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(options: argparse.Namespace) -> int:
    lookup.warn_of_slips(options.install)
    repository, now = project.repository(os.getcwd()), clock.now()
    tasks = sorted(_tasks(repository, options.install, now), key=lambda t: t.median, reverse=True)
    if options.json:
        listed = [_as_json(task) for task in tasks]
        print(json.dumps({"schema": 1, "folder": repository, "tasks": listed}, indent=2))
    elif tasks:
        head = "TASK", "RUNS", "USUALLY", "LONGEST", "LAST RUN"
        print(table([head, *(_as_line(task, now) for task in tasks)]))
    else:
        print("No task has run to its end in this project yet.")
    return 0


def _tasks(repository: str, install: str, now: float) -> list[Task]:
    """From every state folder, since an agent may have its own."""
    found: dict[str, Forms] = {}
    chosen = settings.load("", install)
    for folder in sorted(settings.state_folders(install)):
        chosen.state_dir = folder
        for name, variants in History(repository, chosen, now).tasks():
            for variant, runs in variants.items():
                found.setdefault(name, {}).setdefault(variant, []).extend(runs)
    return [Task(name, found[name]) for name in sorted(found)]


def _as_json(task: Task) -> dict[str, object]:
    return {
        "task": task.name,
        "runs": len(task.seconds),
        "median_seconds": round(task.median, 2),
        "longest_seconds": max(task.seconds),
        "last_run_at": clock.utc(task.last_run),
        "whole": task.is_whole,
    }


def _as_line(task: Task, now: float) -> tuple[object, ...]:
    name = task.name if task.is_whole else f"{task.name} (a part)"
    usual, longest = usual_time.words(task.seconds) or None, brief(max(task.seconds))
    return name, len(task.seconds), usual, longest, f"{brief(now - task.last_run)} ago"
