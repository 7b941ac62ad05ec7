"""How long a project's tasks have taken, over all its worktrees, sessions and agents."""

from __future__ import annotations

from collections.abc import Iterator

from ..base.record import without
from ..core import usual_time
from ..core.usual_time import WHOLE, Forms, Run, Usual
from ..settings import Settings
from .formats import project
from .formats.project import Index

RUNS_KEPT = 20  # of each form
NARROWED_RUNS_KEPT = 40  # of all narrowed forms together, so that the whole task's runs stay
MOST_TASKS = 500
SPARE_ROOM = 50  # tasks removed at once, since making room must look at every file
MOST_SLOW, MOST_CHECKS = 10, 3  # in the index
LONG_WAIT = 30  # seconds to wait for the lock, where no agent is held up


class History:
    """Hides runs past retention. Only upkeep deletes them, since the clock may be wrong."""

    def __init__(self, repository: str, settings: Settings, now: float) -> None:
        self._files = project.of(settings.state_folder, repository)
        self._now = now
        self._earliest = now - settings.retention if settings.retention else 0

    def runs(self, task: str) -> Forms:
        return self._current(self._files.runs(task))

    def usual(self, task: str) -> Usual | None:
        return usual_time.of(self.runs(task))

    def tasks(self) -> Iterator[tuple[str, Forms]]:
        found = ((task, self._current(forms)) for task, forms in self._files.tasks())
        return ((task, forms) for task, forms in found if forms)

    def notable(self) -> dict[str, Usual]:
        """The slow tasks, the likeliest to be slow first, and then the checks that run most."""
        index = self._files.index()
        tasks = self._new_index() if index is None else self._ranked(index)
        found = {task: self.usual(task) for task in tasks}
        return {task: usual for task, usual in found.items() if usual}

    def add(self, task: str, form: str, run: Run) -> None:
        try:
            with self._files.lock():
                forms = self._files.runs(task)
                self._save(task, {**forms, form: [*forms.get(form, []), run]}, is_new=not forms)
        except TimeoutError:
            self._files.leave_runs(task, {form: [run]})

    def merge(self, task: str, learnt: Forms) -> None:
        """Adds past runs, except known ones and those from before the task was forgotten."""
        with self._files.lock(LONG_WAIT):
            before, earliest = self._files.runs(task), self._files.forgotten_until(task)
            forms = dict(before)
            for form, runs in learnt.items():
                known = forms.get(form, [])
                if new := [run for run in runs if run[0] > earliest and run not in known]:
                    forms[form] = sorted([*known, *new])
            if forms:  # Saves even with nothing new, since a kill may have left the index stale.
                self._save(task, forms, is_new=not before)

    def forget(self, task: str | None) -> None:
        """Forgets a task, or every task for None."""
        with self._files.lock(LONG_WAIT):
            self._files.forget(task, self._now)

    def forgotten_until(self, task: str | None = None) -> float:
        return self._files.forgotten_until(task)

    def _save(self, task: str, forms: Forms, *, is_new: bool) -> None:
        # Save before building the index: a second read would count new waiting runs as taken in.
        forms = _trimmed(forms)
        self._files.save_runs(task, forms, self._now)
        stored = self._files.index()
        index = self._new_index() if stored is None else stored
        if is_new:
            self._files.make_room(MOST_TASKS, SPARE_ROOM, {task, *index})
        index = self._ranked({**without(index, task), **_entry(task, forms)})
        if index != stored:
            self._files.save_index(index, self._now)

    def _new_index(self) -> Index:
        entries = (_entry(task, forms) for task, forms in self._files.tasks())
        return self._ranked({task: entry[task] for entry in entries for task in entry})

    def _ranked(self, index: Index) -> Index:
        """Keeps the top tasks. Retention is ignored, or one run by a wrong clock would drop all."""
        latest = max((last_run for last_run, _, _ in index.values()), default=0)

        def faded(task: str, weight: float) -> float:
            return usual_time.faded(weight, min(latest, self._now) - index[task][0])

        slow = [task for task in index if index[task][1]]
        slow.sort(key=lambda task: faded(task, index[task][1]), reverse=True)
        checks = [task for task in index if usual_time.is_check(task)]
        checks.sort(key=lambda task: faded(task, index[task][2]), reverse=True)
        return {task: index[task] for task in [*slow[:MOST_SLOW], *checks[:MOST_CHECKS]]}

    def _current(self, forms: Forms) -> Forms:
        found = {
            form: [run for run in runs if run[0] >= self._earliest] for form, runs in forms.items()
        }
        return {form: runs[-RUNS_KEPT:] for form, runs in found.items() if runs}


def _entry(task: str, forms: Forms) -> Index:
    usual = usual_time.of(forms)
    if usual is None or not (usual.is_slow or usual_time.is_check(task)):
        return {}
    weight = max(round(usual.weight, 3), 0.001) if usual.is_slow else 0
    return {task: (usual.last_run, weight, usual.runs)}


def _trimmed(forms: Forms) -> Forms:
    kept = {form: runs[-RUNS_KEPT:] for form, runs in forms.items()}
    narrowed = sorted((run, form) for form in without(kept, WHOLE) for run in kept[form])
    for run, form in narrowed[:-NARROWED_RUNS_KEPT]:
        kept[form].remove(run)
    return {form: runs for form, runs in kept.items() if runs}
