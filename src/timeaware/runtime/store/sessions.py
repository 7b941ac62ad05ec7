"""A session's files: its state, its lock and its ledger."""

from __future__ import annotations

import os
import re

from ..base import files
from ..base.values import digest
from ..core.state import State
from . import names
from .formats import state as state_format
from .formats.key import Key
from .formats.ledger import Ledger


class Session:
    def __init__(self, state_folder: str, name: str) -> None:
        self.state_folder, self.name = state_folder, name
        self.agent = name.partition("-")[0]
        stem = os.path.join(sessions_folder(state_folder), name)
        self.state_file = f"{stem}.json"
        self.lock_file = f"{stem}.lock"
        self.missed_file = f"{stem}.missed"  # Its mtime is when an event went unrecorded.
        self.key = Key(state_folder)
        self.ledger = Ledger(stem, self.key)

    def load(self) -> State:
        return state_format.read(self.state_file)

    def save(self, state: State, now: float) -> None:
        state_format.write(self.state_file, state)
        os.utime(self.state_file, (now, now))


def session_name(agent: str, session_id: str) -> str:
    """The stem of a session's files. The id is hashed, since it may not be a valid file name."""
    return f"{agent}-{digest(session_id)}"


def is_name(text: str) -> bool:
    return bool(re.fullmatch(names.SESSION, text))


def callers() -> tuple[str, ...]:
    """The name endings of the sessions whose shell started this process."""
    # Agents that give their shell the id all use a variable with this ending.
    ids = (value for name, value in os.environ.items() if name.endswith("_SESSION_ID"))
    return tuple(map(digest, ids))


def sessions_folder(state_folder: str) -> str:
    return os.path.join(state_folder, names.SESSIONS)


def newest_first(state_folder: str) -> list[tuple[float, Session]]:
    """Every session on disk, with the time that it was last used."""
    folder = sessions_folder(state_folder)
    used: dict[str, float] = {}
    for entry in files.names_in(folder):
        name, _, suffix = entry.partition(".")
        if not is_name(name):
            continue  # `state_dir` may be a folder that holds other things too.
        # The state's time decides; another file's serves only where the state is gone.
        if suffix == "json" or (suffix in ("jsonl", "jsonl.gz", "lock") and name not in used):
            try:
                used[name] = os.path.getmtime(os.path.join(folder, entry))
            except FileNotFoundError:
                continue
    ordered = sorted(used, key=used.__getitem__, reverse=True)
    return [(used[name], Session(state_folder, name)) for name in ordered]
