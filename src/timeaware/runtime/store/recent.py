"""A short list of the sessions that may be open, so that the status line need not read them all."""

from __future__ import annotations

import os

from ..base import files
from ..base.durations import HOUR
from ..base.errors import TooNew
from ..base.record import with_newest, without
from ..base.values import is_newer, json_bytes, json_object, members, seconds
from ..core.state import State
from . import names, sessions

MOST_SESSIONS = 32
LONGEST_LISTED = 12 * HOUR
LOCK_WAIT = 0.2


def session_names(state_folder: str, now: float) -> list[str]:
    return list(_current(_load(state_folder), now))


def states(state_folder: str, now: float) -> list[tuple[sessions.Session, State]]:
    """The listed sessions that have begun, and whose state can be read."""
    found = []
    for name in filter(sessions.is_name, session_names(state_folder, now)):
        session = sessions.Session(state_folder, name)
        try:
            found.append((session, session.load()))
        except (TooNew, OSError):
            continue
    return [(session, state) for session, state in found if state.started is not None]


def update(state_folder: str, name: str, now: float, *, is_open: bool) -> None:
    with files.Lock(os.path.join(state_folder, f"{names.RECENT}.lock"), LOCK_WAIT):
        saved = _load(state_folder)
        if is_newer(saved, names.RECORD_VERSION):
            return
        listed = _current(saved, now)
        listed = with_newest(listed, name, now, MOST_SESSIONS) if is_open else without(listed, name)
        content = json_bytes({"v": names.RECORD_VERSION, "sessions": listed})
        files.replace(os.path.join(state_folder, names.RECENT), content)


def _load(state_folder: str) -> dict[str, object]:
    return json_object(files.read(os.path.join(state_folder, names.RECENT), 2**16))


def _current(saved: dict[str, object], now: float) -> dict[str, float]:
    """Each session's name, and when it was last heard of."""
    listed = {} if is_newer(saved, names.RECORD_VERSION) else members(saved.get("sessions"))
    heard = {name: seconds(at) or 0 for name, at in listed.items()}
    return {name: at for name, at in heard.items() if now - at < LONGEST_LISTED}
