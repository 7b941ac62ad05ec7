"""The deadline that a person set for all their sessions: one small file in the state folder."""

from __future__ import annotations

import os

from ..base import files
from ..base.errors import TooNew
from ..base.values import json_bytes, seconds
from ..core import deadlines
from ..core.deadlines import Deadline
from ..core.state import State
from . import names
from .formats import read_object

LOCK_WAIT = 1


def in_force(state: State, state_folder: str, now: float) -> Deadline | None:
    """A session's earliest deadline that still runs, of any kind, else one that has just passed."""
    known = deadlines.of(state, read(state_folder), now)
    return deadlines.running(known, now) or deadlines.passed(known, now)


def read(state_folder: str) -> Deadline | None:
    try:
        saved = _load(state_folder)
    except (OSError, TooNew):
        return None  # The session's own notes go on.
    due, set_at = seconds(saved.get("due")), seconds(saved.get("set_at"))
    return Deadline(due=due, set_at=set_at, kind="all") if due and set_at else None


def change(state_folder: str, due: float | None, now: float) -> None:
    path = os.path.join(state_folder, names.DEADLINE_FOR_ALL)
    with files.Lock(f"{path}.lock", LOCK_WAIT, temporary=True):
        _load(state_folder)  # Raises TooNew, so that a newer release's file is left alone.
        if due is None:
            files.remove(path)
        else:
            files.replace(path, json_bytes({"v": names.RECORD_VERSION, "due": due, "set_at": now}))


def _load(state_folder: str) -> dict[str, object]:
    return read_object(
        os.path.join(state_folder, names.DEADLINE_FOR_ALL), names.RECORD_VERSION, 2**12
    )
