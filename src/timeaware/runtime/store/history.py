"""How long a project's tasks have taken, over all its worktrees, sessions and agents."""

from __future__ import annotations

from collections.abc import Iterator

from ..base.record import without
from ..core import figure, usual_time
from ..core.event import SLOW
from ..core.figure import Run, Usual
from ..core.usual_time import WHOLE, Forms
from ..settings import Settings
from .formats import project
from .formats.project import Index

RUNS_KEPT = 20  # of each form
SCOPE_RUNS_KEPT = 40  # of all forms with one scope, so that no scope pushes out another's runs
MOST_SCOPES = 12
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
        return usual_time.of(task, self.runs(task))

    def tasks(self) -> Iterator[tuple[str, Forms]]:
        found = ((task, self._current(forms)) for task, forms in self._files.tasks())
        return ((task, forms) for task, forms in found if forms)

    def notable(self) -> dict[str, Usual]:
        """By name, each figure of the likeliest tasks to be slow, and of the most run checks."""
        index = self._files.index()
        tasks = self._new_index() if index is None else self._ranked(index)
        found = (usual_time.by_scope(task, self.runs(task)).values() for task in tasks)
        steady = (usual for figures in found for usual in figures if usual.is_steady)
        return {usual.name: usual for usual in steady if usual.scope != usual_time.OTHER}

    def add(self, task: str, form: str, run: Run) -> None:
        try:
            with self._files.lock():
                forms = self._files.runs(task)
                self._save(task, usual_time.with_runs(forms, form, [run]), is_new=not forms)
        except TimeoutError:
            self._files.leave_runs(task, {form: [run]})

    def merge(self, task: str, learnt: Forms) -> None:
        """Adds past runs, except known ones and those from before the task was forgotten."""
        with self._files.lock(LONG_WAIT):
            before, earliest = self._files.runs(task), self._files.forgotten_until(task)
            forms, known = before, {run[:2] for runs in before.values() for run in runs}
            for form, runs in learnt.items():
                new = [run for run in runs if run[0] > earliest and run[:2] not in known]
                forms = usual_time.with_runs(forms, form, new)
            if forms:  # Saves even with nothing new, since a kill may have left the index stale.
                self._save(task, forms, is_new=not before)

    def hung_tasks(self) -> list[str]:
        return [hang.task for hang in self._files.hangs()]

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
            return figure.faded(weight, min(latest, self._now) - index[task][0])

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
    figures = usual_time.by_scope(task, forms).values()
    if not (figures and (usual_time.is_check(task) or any(each.is_slow for each in figures))):
        return {}
    last_run = max(usual.last_run for usual in figures)
    weight = sum(figure.faded(usual.weight, last_run - usual.last_run) for usual in figures)
    rounded = max(round(weight, 3), 0.001) if weight else 0
    return {task: (last_run, rounded, sum(usual.runs for usual in figures))}


def _trimmed(forms: Forms) -> Forms:
    """The whole task's runs stay. Of too many scopes, the quick and then the old ones go."""
    scopes: dict[str, list[tuple[Run, str]]] = {}
    for form, runs in without(forms, WHOLE).items():
        scope = scopes.setdefault(usual_time.scope_of(form), [])
        scope += [(run, form) for run in runs[-RUNS_KEPT:]]
    newest = [sorted(scope)[-SCOPE_RUNS_KEPT:] for scope in scopes.values()]
    newest.sort(key=lambda scope: (any(run[1] >= SLOW for run, _ in scope), scope[-1]))
    kept = {WHOLE: forms[WHOLE][-RUNS_KEPT:]} if WHOLE in forms else {}
    for run, form in (each for scope in newest[-MOST_SCOPES:] for each in scope):
        kept.setdefault(form, []).append(run)
    return kept
