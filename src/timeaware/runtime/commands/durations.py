"""List how long this project's tasks take, or forget or erase some."""

from __future__ import annotations

import argparse
import json
import os
import sys

from .. import settings
from ..base import clock, project
from ..base.durations import brief
from ..base.errors import suggestion, usage_error
from ..base.table import printable, table
from ..core import usual_time
from ..core.facts import usual as usual_fact
from ..core.figure import Usual
from ..core.usual_time import Forms
from ..sessions import lookup, turns
from ..settings import editing
from ..store.history import History

EXAMPLES = """
  timeaware durations                       the longest first
  timeaware durations --forget make check   if its figure is wrong
  timeaware durations --erase hunter2       if a secret was taken for a name
  timeaware durations --json                for a program
"""
NO_TASKS = "No task has run to its end in this project yet. Run this in the folder that you mean."
TOLD = {"first": "at the start", "later": "when it runs", None: "no"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--forget", metavar="TASK", nargs="+", help="forget this task's runs so far")
    add("--forget-all", action="store_true", help="forget every task of this project")
    add("--erase", metavar="NAME", nargs="+", help="blank this name in all that is stored")
    add("--json", action="store_true", help="print JSON")


def run(options: argparse.Namespace) -> int:
    lookup.warn_of_slips(options.install)
    if options.erase:
        return _erase(" ".join(" ".join(options.erase).split()), options.install)
    repository, now = project.repository(os.getcwd()), clock.now()
    stored = histories(repository, options.install, now)
    tasks = pooled(stored)
    if options.forget or options.forget_all:
        known = [*tasks, *(task for history in stored for task in history.hung_tasks())]
        _forget(" ".join(options.forget) if options.forget else None, known, stored)
        return 0
    found = (list(usual_time.by_scope(task, forms).values()) for task, forms in tasks.items())
    by_task = sorted(filter(None, found), key=lambda figures: figures[0].typical, reverse=True)
    rows = [usual for figures in by_task for usual in figures]
    told = _told(rows, stored, options.install, now)
    turn = turns.usual(options.install, max(history.forgotten_until() for history in stored))
    if options.json:
        listed = [_task_as_json(figures, tasks[figures[0].task], told) for figures in by_task]
        about = {"folder": repository, "tasks": listed, "turn": turn and turn._asdict()}
        print(json.dumps({"schema": 1, **about}, indent=2))
        return 0
    head = "TASK", "RUNS", "USUALLY", "LONGEST", "LAST RUN", "MODEL IS TOLD"
    lines = [(*_cells(usual, now), TOLD[told.get(usual.name)]) for usual in rows]
    print(table([head, *lines]) if lines else options.with_learn_advice(NO_TASKS))
    if turn:
        print(f"\n{turns.in_words(turn)}")
    return 0


def histories(repository: str, install: str, now: float) -> list[History]:
    """The repository's history in every state folder, since an agent may have its own."""
    chosen, found = settings.load("", install), []
    for folder in sorted(settings.state_folders(install)):
        chosen.state_dir = folder
        found.append(History(repository, chosen, now))
    return found


def pooled(stored: list[History]) -> dict[str, Forms]:
    tasks: dict[str, Forms] = {}
    for history in stored:
        for task, forms in history.tasks():
            for form, runs in forms.items():
                tasks.setdefault(task, {}).setdefault(form, []).extend(runs)
    return dict(sorted(tasks.items()))


def _forget(task: str | None, known: list[str], stored: list[History]) -> None:
    if task is not None and task not in known:
        fix = f"{suggestion(task, known)}`timeaware durations` lists the tasks."
        raise usage_error(f"this project has no task {task!r}", fix)
    editing.refuse_foreign_home()
    for history in stored:
        history.forget(task)
    print(printable(f"Forgot {task or 'every task of this project'}. New runs count from now."))


def _erase(name: str, install: str) -> int:
    from ..store import erasing

    if not (name := name.rstrip("/")):
        raise usage_error("--erase needs a name", "Give a task, or one word of it.")
    editing.refuse_foreign_home()
    results = [erasing.erase(name, folder) for folder in sorted(settings.state_folders(install))]
    errors = [error for result in results for error in result.errors]
    for error in errors:
        print(printable(f"timeaware: the name may still be here: {error}"), file=sys.stderr)
    rows = sum(result.rows for result in results)
    print(f"Erased that name from {rows:,} row{'s' * (rows != 1)}. It will not be stored again.")
    return int(bool(errors))


def _told(rows: list[Usual], stored: list[History], install: str, now: float) -> dict[str, str]:
    """By name, when the model hears a figure. One that it never hears is left out."""
    chosen = settings.load("", install, os.getcwd())
    if not (chosen.enabled and chosen.ledger and chosen.usual):
        return {}
    first = (usual for each in stored for usual in usual_fact.for_first_note(each.notable(), now))
    later = (usual for usual in rows if usual.is_slow and usual.name_in_a_note)
    return {usual.name: "later" for usual in later} | {usual.name: "first" for usual in first}


def _task_as_json(figures: list[Usual], forms: Forms, told: dict[str, str]) -> dict[str, object]:
    """A task's own figures are those of its main form."""
    return {
        "task": figures[0].task,
        **_as_json(figures[0], told),
        "runs": sum(usual.runs for usual in figures),
        "last_run_at": clock.utc(max(usual.last_run for usual in figures)),
        "whole": usual_time.WHOLE in forms,
        "forms": [{"name": usual.name, **_as_json(usual, told)} for usual in figures],
    }


def _as_json(usual: Usual, told: dict[str, str]) -> dict[str, object]:
    return {
        "runs": usual.runs,
        "usually": usual.words,
        "median_seconds": round(usual.typical, 2),
        "longest_seconds": usual.high,
        "last_run_at": clock.utc(usual.last_run),
        "told": told.get(usual.name),
    }


def _cells(usual: Usual, now: float) -> tuple[object, ...]:
    ago = f"{brief(now - usual.last_run)} ago"
    return usual.name, usual.runs, usual.words, brief(usual.high), ago
