"""Works out a task's usual times from its recent runs. Every usual time comes from here.

Runs are stored by *form*, which stands for their exact arguments. They are told by *scope*, which
is a form's name: a folder of the project, single files, or the whole task.
"""

from __future__ import annotations

from ..base.values import word_set
from .event import QUICKEST_FAILURE, SINGLE_FILES
from .figure import Run, Usual, are_alike, of_runs

Forms = dict[str, list[Run]]  # a task's runs by `Call.form_key`, the oldest first

WHOLE = ""  # the form, and the scope, of a task that was not narrowed
OTHER = "in other forms"  # the scope of unnamed forms that are unlike the whole task; never told
EARLY = 1 / 4  # A failure within this share of the quickest pass stopped early.
EARLY_WITH_NO_PASS = 1 / 10  # the same, as a share of the third longest run: two may have stalled
CHECK_WORDS = word_set(
    "check ci clippy e2e jest lint mocha mypy rspec spec test tests tsc verify vet"
)


def by_scope(task: str, forms: Forms) -> dict[str, Usual]:
    """A figure for each scope that differs widely from the whole task. The main one is first."""
    groups = _grouped(forms)
    found = {scope: _of_group(task, scope, group) for scope, group in groups.items()}
    if (whole := found.get(WHOLE)) and whole.is_steady:
        alike = [scope for scope, usual in found.items() if usual.agrees_with(whole)]
        found = {scope: usual for scope, usual in found.items() if scope not in alike}
        runs = [run for scope in alike for like in groups[scope].values() for run in like]
        found[WHOLE] = of_runs(runs, task)
    return {usual.scope: usual for usual in sorted(found.values(), key=_breadth, reverse=True)}


def of(task: str, forms: Forms) -> Usual | None:
    """The task's main figure: that of the whole task, or else that of its slowest folder."""
    return next(iter(by_scope(task, forms).values()), None)


def of_form(task: str, forms: Forms, form_key: str) -> Usual | None:
    """For one command: its scope's figure, unless its own runs show that it is not like that."""
    forms = with_runs(forms, form_key, [])
    scope, figures = scope_of(form_key), by_scope(task, forms)
    has_run = any(scope_of(key) == scope and real(runs) for key, runs in forms.items())
    told = figures.get(scope) or (figures.get(WHOLE) if has_run else None)
    if runs := real(forms.get(form_key, [])):
        own = of_runs(runs, task, scope)
        if told is None or not (told.is_steady and are_alike(own.typical, told.typical)):
            return own
        told.high = max(told.high, own.high)
    elif told is None and (told := figures.get(WHOLE)):
        # The whole task's figure is not true of a new part, but a part that outlasts it is late.
        told.is_steady = False
    return told


def with_runs(forms: Forms, form_key: str, new: list[Run]) -> Forms:
    """Release 0.3 stored a form without its scope, so those runs move to this key."""
    keys = form_key.partition(" ")[0], form_key
    runs = [run for key, stored in forms.items() if key in keys for run in stored] + new
    others = {key: stored for key, stored in forms.items() if key not in keys}
    return {**others, form_key: sorted(runs, key=lambda run: run[0])} if runs else others


def scope_of(form_key: str) -> str:
    return form_key.partition(" ")[2]


def is_check(task: str) -> bool:
    """By its name, as in `pytest` or `npm run test:unit`."""
    words = "".join([character if character.isalnum() else " " for character in task]).split()
    return any(word in CHECK_WORDS or word.endswith(("test", "check")) for word in words)


def real(runs: list[Run]) -> list[Run]:
    """Drops the runs that may have failed, and that stopped long before the work was done."""
    passed = [seconds for _, seconds, may_have_failed in runs if not may_have_failed]
    third_longest = sum(sorted(seconds for _, seconds, _ in runs)[-3:-2])
    early = EARLY * min(passed) if passed else EARLY_WITH_NO_PASS * third_longest
    return [run for run in runs if not run[2] or run[1] > max(QUICKEST_FAILURE, early)]


def _breadth(usual: Usual) -> tuple[bool, bool, float]:
    return usual.scope == WHOLE, usual.scope != SINGLE_FILES, usual.typical


def _grouped(forms: Forms) -> dict[str, Forms]:
    """By scope. A form that has no name counts as the whole task, unless it takes another time."""
    groups: dict[str, Forms] = {}
    plain = real(forms.get(WHOLE, []))
    whole = of_runs(plain) if plain else None
    for key, stored in forms.items():
        scope, runs = scope_of(key), real(stored)
        if runs and whole and not scope and not are_alike(of_runs(runs).typical, whole.typical):
            scope = OTHER
        if runs:
            groups.setdefault(scope, {})[key] = runs
    return groups


def _of_group(task: str, scope: str, group: Forms) -> Usual:
    usual = of_runs([run for runs in group.values() for run in runs], task, scope)
    if scope in (WHOLE, OTHER) and WHOLE not in group:
        # Any of these forms may be a small part of the task. Release 0.3 named none of its forms.
        figures = (of_runs(runs).typical for runs in group.values())
        usual.is_steady &= all(are_alike(each, usual.typical, times=3) for each in figures)
    return usual
