"""Keeps, for a day, the commands that reached their time limit in a project."""

from __future__ import annotations

from ..base.durations import DAY
from ..core import usual_time
from ..core.context import Hang
from ..core.event import SLOW, Call
from ..settings import Settings
from ..store.formats import project
from ..store.history import History

MOST_HANGS = 20


def of_others(repository: str, settings: Settings, session: str, now: float) -> list[Hang]:
    stored = project.of(settings.state_folder, repository)
    return [hang for hang in _open(stored.hangs(), settings, now) if hang.session != session]


def keep_track(call: Call, settings: Settings, session: str, now: float) -> None:
    """Notes a call that hung, or that a command which had hung has now finished."""
    stored = project.of(settings.state_folder, call.repository)
    if call.hung and _is_worth_telling(call, settings, now):
        new = [Hang.of(call, session, now)]
    elif call.ran_through:
        new = [hang for hang in _open(stored.hangs(), settings, now) if hang.is_of(call)]
        for hang in new:
            hang.at, hang.is_over = max(hang.at, now), True
    else:
        return
    if not new:
        return
    try:
        with stored.lock():
            stored.save_hangs(_open([*stored.hangs(), *new], settings, now)[-MOST_HANGS:])
    except TimeoutError:
        stored.leave_hangs(new)


def _open(hangs: list[Hang], settings: Settings, now: float) -> list[Hang]:
    """The last word on each command counts."""
    latest = {hang.key: hang for hang in sorted(hangs, key=lambda hang: hang.at)}
    kept_for = min(DAY, settings.retention or DAY)
    return [hang for hang in latest.values() if not hang.is_over and abs(now - hang.at) < kept_for]


def _is_worth_telling(call: Call, settings: Settings, now: float) -> bool:
    task, took = call.task or "", call.duration or 0
    if call.outcome == "running":  # A limit that is too short for the task shows no hang.
        forms = History(call.repository, settings, now).runs(task)
        usual = usual_time.of_form(task, forms, call.form_key)
        return not (usual and usual.is_steady and took <= usual.high)
    is_a_glance = call.limit is not None and took < SLOW  # as in `timeout 5 ./server`
    return usual_time.is_check(task) or not is_a_glance
