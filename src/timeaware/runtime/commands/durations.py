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
from ..core.note import task_name
from ..core.usual_time import Forms, Usual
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
        _forget(" ".join(options.forget) if options.forget else None, list(tasks), stored)
        return 0
    usual = {task: found for task, forms in tasks.items() if (found := usual_time.of(forms))}
    usual = dict(sorted(usual.items(), key=lambda item: item[1].typical, reverse=True))
    told = _told(usual, stored, options.install)
    turn = turns.usual(options.install, max(history.forgotten_until() for history in stored))
    if options.json:
        listed = [_as_json(task, usual[task], tasks[task], told[task]) for task in usual]
        about = {"folder": repository, "tasks": listed, "turn": turn and turn._asdict()}
        print(json.dumps({"schema": 1, **about}, indent=2))
        return 0
    head = "TASK", "RUNS", "USUALLY", "LONGEST", "LAST RUN", "MODEL IS TOLD"
    lines = [(*_cells(task, usual[task], now), TOLD[told[task]]) for task in usual]
    print(table([head, *lines]) if lines else NO_TASKS)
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

    if not name:
        raise usage_error("--erase needs a name", "Give a task, or one word of it.")
    editing.refuse_foreign_home()
    results = [erasing.erase(name, folder) for folder in sorted(settings.state_folders(install))]
    errors = [error for result in results for error in result.errors]
    for error in errors:
        print(printable(f"timeaware: the name may still be here: {error}"), file=sys.stderr)
    rows = sum(result.rows for result in results)
    print(f"Erased that name from {rows:,} row{'s' * (rows != 1)}. It will not be stored again.")
    return int(bool(errors))


def _told(usual: dict[str, Usual], stored: list[History], install: str) -> dict[str, str | None]:
    chosen = settings.load("", install, os.getcwd())
    if not (chosen.enabled and chosen.ledger and chosen.usual):
        return dict.fromkeys(usual)
    first = {task for each in stored for task in usual_fact.for_first_note(each.notable())}
    later = {task for task in usual if usual[task].is_slow and task_name(task)}
    return {
        task: "first" if task in first else "later" if task in later else None for task in usual
    }


def _as_json(task: str, usual: Usual, forms: Forms, told: str | None) -> dict[str, object]:
    return {
        "task": task,
        "runs": usual.runs,
        "usually": usual.words,
        "median_seconds": round(usual.typical, 2),
        "longest_seconds": usual.high,
        "last_run_at": clock.utc(usual.last_run),
        "whole": usual_time.WHOLE in forms,
        "told": told,
    }


def _cells(task: str, usual: Usual, now: float) -> tuple[object, ...]:
    return task, usual.runs, usual.words, brief(usual.high), f"{brief(now - usual.last_run)} ago"
