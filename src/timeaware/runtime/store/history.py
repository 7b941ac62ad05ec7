"""How long a project's tasks have taken, over all its worktrees, sessions and agents."""

from __future__ import annotations

from ..base.record import with_newest, without
from ..core import usual_time
from ..settings import Settings
from .formats import project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..core.usual_time import Forms

WHOLE = ""  # in place of a variant
RUNS_KEPT = 20
MOST_VARIANTS = 8
MOST_TASKS = 500
SPARE_ROOM = 50  # Making room takes a look at every file, so it is done seldom.
MOST_COSTLY = 8


class History:
    """What is past retention is not shown. Only upkeep deletes it, since the clock may be wrong."""

    def __init__(self, repository: str, settings: Settings, now: float) -> None:
        self._files = project.of(settings.state_folder, repository)
        self._now = now
        self._earliest = now - settings.retention if settings.retention else 0

    def durations(self, task: str, variant: str = WHOLE) -> list[float]:
        return usual_time.current(self._current(self._files.runs(task)).get(variant, []))

    def costly(self) -> dict[str, list[float]]:
        costs = list(self._files.costs().items())[:MOST_COSTLY]
        return {task: self.durations(task) for task, (at, _) in costs if at >= self._earliest}

    def tasks(self) -> Iterator[tuple[str, Forms]]:
        found = ((task, self._current(forms)) for task, forms in self._files.tasks())
        return ((task, forms) for task, forms in found if forms)

    def add(self, task: str, variant: str, seconds: float, *, failed: bool = False) -> None:
        run = round(self._now, 1), round(seconds, 2), failed
        try:
            with self._files.lock():
                variants = self._files.runs(task)
                if not variants:
                    self._files.make_room(MOST_TASKS, SPARE_ROOM, self._files.costs())
                earlier = variants.get(variant, [])
                runs = [*earlier, run][-RUNS_KEPT:]
                # Parts of a task come and go, and must not push the whole one out.
                kept = with_newest(without(variants, WHOLE), variant, runs, MOST_VARIANTS)
                if WHOLE in variants:
                    kept.setdefault(WHOLE, variants[WHOLE])
                self._files.save_runs(task, kept, self._now)
                if variant == WHOLE and any(took >= usual_time.COSTLY for _, took, _ in earlier):
                    self._rank(task, usual_time.cost(usual_time.current(runs)))
        except TimeoutError:
            self._files.leave_runs(task, {variant: [run]})

    def _rank(self, task: str, cost: float) -> None:
        costs = without(self._files.costs(), task)
        if cost:
            costs[task] = self._now, cost
        ranked = sorted(costs.items(), key=lambda item: item[1][1], reverse=True)
        self._files.save_costs(dict(ranked[:MOST_COSTLY]), self._now)

    def _current(self, forms: Forms) -> Forms:
        found = {
            form: [run for run in runs if run[0] >= self._earliest] for form, runs in forms.items()
        }
        return {form: runs[-RUNS_KEPT:] for form, runs in found.items() if runs}
