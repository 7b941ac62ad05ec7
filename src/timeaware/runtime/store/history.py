"""How long a project's tasks have taken, over all its worktrees, sessions and agents.

Each task has a file, so that a call reads and writes little however many tasks there are. One
more file lists the costliest.
"""

from __future__ import annotations

import os

from ..base import files, values
from ..base.record import with_newest, without
from ..base.values import digest, members, text
from ..core import usual_time
from ..settings import Settings
from . import shared_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..core.usual_time import Run

    Runs = list[Run]

WHOLE = ""  # in place of a variant
RUNS_KEPT = 20
MOST_VARIANTS = 8
MOST_TASKS = 500
SPARE_ROOM = 50  # Making room takes a look at every file, so it is done seldom.
MOST_COSTLY = 8


class History:
    def __init__(self, repository: str, settings: Settings, now: float) -> None:
        self._folder = shared_files.folder_for(settings.state_folder, repository)
        self._costly_file = os.path.join(self._folder, "costly.json")
        self._now = now
        self._earliest = now - settings.retention if settings.retention else 0

    def durations(self, task: str, variant: str = WHOLE) -> list[float]:
        runs = self._variants(shared_files.load(self._file(task))).get(variant, [])
        return usual_time.current(runs)

    def costly(self) -> dict[str, list[float]]:
        return {task: self.durations(task) for task in self._costs()}

    def tasks(self) -> Iterator[tuple[str, dict[str, Runs]]]:
        for path in self._task_files():
            record = shared_files.load(path)
            if text(record.get("task")) and (variants := self._variants(record)):
                yield text(record["task"]), variants

    def add(self, task: str, variant: str, seconds: float, *, failed: bool = False) -> None:
        path = self._file(task)
        with shared_files.lock(self._folder):
            variants = self._variants(shared_files.load(path))
            if not variants:
                self._make_room()
            earlier = variants.get(variant, [])
            runs = [*earlier, (round(self._now, 1), round(seconds, 2), failed)][-RUNS_KEPT:]
            # Parts of a task come and go, and must not push the whole one out.
            kept = with_newest(without(variants, WHOLE), variant, runs, MOST_VARIANTS)
            if WHOLE in variants:
                kept.setdefault(WHOLE, variants[WHOLE])
            shared_files.save(path, {"task": task, "runs": kept}, self._now)
            if variant == WHOLE and any(took >= usual_time.COSTLY for _, took, _ in earlier):
                self._rank(task, usual_time.cost(usual_time.current(runs)))

    def _rank(self, task: str, cost: float) -> None:
        costs = without(self._costs(), task)
        if cost:
            costs[task] = self._now, cost
        ranked = sorted(((cost, at, name) for name, (at, cost) in costs.items()), reverse=True)
        listed = {name: {"at": at, "cost": cost} for cost, at, name in ranked[:MOST_COSTLY]}
        shared_files.save(self._costly_file, {"tasks": listed}, self._now)

    def _costs(self) -> dict[str, tuple[float, float]]:
        """By task: when it last ran, and its cost then."""
        found: dict[str, tuple[float, float]] = {}
        for task, saved in members(shared_files.load(self._costly_file).get("tasks")).items():
            at, cost = (values.seconds(members(saved).get(name)) for name in ("at", "cost"))
            if at and cost and at >= self._earliest and len(found) < MOST_COSTLY:
                found[task] = at, cost
        return found

    def _variants(self, record: dict[str, object]) -> dict[str, Runs]:
        found = {name: self._runs(saved) for name, saved in members(record.get("runs")).items()}
        return {name: runs[-RUNS_KEPT:] for name, runs in found.items() if runs}

    def _runs(self, saved: object) -> Runs:
        """Without any that is unsound, or past retention."""
        runs = []
        for run in saved if isinstance(saved, list) else ():
            at, took, failed = run if isinstance(run, list) and len(run) == 3 else (None,) * 3
            at, took = values.seconds(at), values.seconds(took)
            if at is not None and took is not None and at >= self._earliest:
                runs.append((at, took, failed is True))
        return runs

    def _make_room(self) -> None:
        paths = self._task_files()
        if len(paths) < MOST_TASKS:
            return
        ordinary = set(paths) - {self._file(task) for task in self._costs()}
        for path in sorted(ordinary, key=os.path.getmtime)[:SPARE_ROOM]:
            files.remove(path)

    def _task_files(self) -> list[str]:
        names = os.listdir(self._folder) if os.path.isdir(self._folder) else []
        return [self._folder + os.sep + name for name in names if name.startswith("task-")]

    def _file(self, task: str) -> str:
        return os.path.join(self._folder, f"task-{digest(task)}.json")
