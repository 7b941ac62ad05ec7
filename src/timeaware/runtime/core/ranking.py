"""Which usual times a new session is likeliest to need."""

from __future__ import annotations

from ..base.durations import DAY
from .figure import Usual, faded
from .usual_time import is_check

LONG_ONE_OFF = 60  # A check that ran once, for less, can wait until it runs again.
SHORTEST_REST, LONGEST_REST = 2 * DAY, 7 * DAY
MOST_OTHER_FORMS = 2  # beside a slow one


def most_useful(notable: list[Usual], now: float) -> list[Usual]:
    """The slow ones, each with its task's other forms, and the check that is run most."""
    latest = min(now, max(usual.last_run for usual in notable))  # A holiday ages nothing.
    known = [usual for usual in notable if usual.name_in_a_note and _is_in_use(usual, latest)]
    known.sort(key=lambda usual: faded(usual.uses, latest - usual.last_run), reverse=True)
    slow = [usual for usual in known if usual.is_slow and _is_no_one_off(usual)]
    slow.sort(key=lambda usual: faded(usual.weight, latest - usual.last_run), reverse=True)
    checks = [usual for usual in known if usual.is_settled and is_check(usual.task)]
    most_run = [usual for usual in checks if usual.typical >= 1][:1]
    ranked: dict[str, Usual] = {}
    for usual in *slow[:1], *most_run, *slow:
        others = [each for each in known if each.task == usual.task and not each.agrees_with(usual)]
        for each in usual, *others[: MOST_OTHER_FORMS if usual.is_slow else 0]:
            ranked.setdefault(each.name, each)
    return list(ranked.values())


def _is_in_use(usual: Usual, latest: float) -> bool:
    """While other tasks run, a form may rest for as long as it had been in use."""
    longest_rest = min(max(usual.last_run - usual.first_run, SHORTEST_REST), LONGEST_REST)
    return latest - usual.last_run <= longest_rest


def _is_no_one_off(usual: Usual) -> bool:
    return usual.is_settled or (is_check(usual.task) and usual.typical >= LONG_ONE_OFF)
