"""A session's files: its state, its lock and its ledger."""

from __future__ import annotations

import json
import os
import re

from ..base import files
from ..base.errors import TooNew
from ..base.record import part_of
from ..base.values import digest, is_newer, process_id, seconds
from ..core import waits
from ..core.facts import deadline, stamp
from ..core.state import Reader, State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

VERSION = 1
NAME = r"[a-z0-9]+-[0-9a-f]{12}"


class Session:
    def __init__(self, state_folder: str, name: str) -> None:
        self.name = name
        self.agent = name.partition("-")[0]
        stem = os.path.join(sessions_folder(state_folder), name)
        self.state_file = f"{stem}.json"
        self.lock_file = f"{stem}.lock"
        self.ledger_file = f"{stem}.jsonl"
        self.missed_file = f"{stem}.missed"  # Its time is that of an event that was not recorded.
        self.compressed_file = f"{stem}.jsonl.gz"

    def load(self) -> State:
        """A fresh state for a missing or corrupt one. A newer release's raises TooNew."""
        try:
            saved = json.loads(files.read(self.state_file) or b"{}")
            if is_newer(saved, VERSION):
                raise TooNew(self.state_file)
            state = from_json(saved)
            return state if _is_sound(state) else State()
        except (ValueError, TypeError, AttributeError, RecursionError):
            return State()

    def save(self, state: State, now: float) -> None:
        files.replace(self.state_file, to_json(state).encode())
        os.utime(self.state_file, (now, now))


def from_json(saved: dict[str, Any]) -> State:
    readers = {name: Reader(**fields) for name, fields in saved.get("readers", {}).items()}
    return State(**{**saved, "readers": readers})


def to_json(state: State) -> str:
    return json.dumps({**vars(state), "v": VERSION}, default=vars, separators=(",", ":"))


def _is_sound(state: State) -> bool:
    """In what commands read. A fault anywhere else shows when the hook uses it."""
    texts = (
        state.agent,
        state.session,
        state.folder,
        state.repository,
        state.tree,
        state.zone,
        state.status,
        state.status_file,
    )
    moments = [state.started, state.last_activity, state.last_prompt]
    moments += [state.turn_started, state.turn_ended, waits.open_since(state)]
    moments += [part_of(reader, stamp.ReaderMemory).stamped for reader in state.readers.values()]
    if not isinstance(deadline.due_in(state), (int, float, type(None))):
        return False
    for path in state.folder, state.tree, state.status_file:
        if b"\0" in os.fsencode(path):  # That also raises for a name that no file can have.
            return False
    if state.process:
        process, place = state.process
        if process != process_id(process) or not isinstance(place, str):
            return False
    return all(isinstance(text, str) for text in texts) and all(
        moment is None or seconds(moment) is not None for moment in moments
    )


def session_name(agent: str, session_id: str) -> str:
    """The id is hashed: it is the agent's text, and may be no file name at all."""
    return f"{agent}-{digest(session_id)}"


def callers() -> tuple[str, ...]:
    """The endings of the names of the sessions whose shells this process was started from."""
    # Agents that give their shell the id all use a variable with this ending.
    ids = (value for name, value in os.environ.items() if name.endswith("_SESSION_ID"))
    return tuple(map(digest, ids))


def sessions_folder(state_folder: str) -> str:
    return os.path.join(state_folder, "sessions")


def newest_first(state_folder: str) -> list[tuple[float, Session]]:
    """Every session on disk, with the time that it was last used."""
    folder = sessions_folder(state_folder)
    used: dict[str, float] = {}
    for entry in os.listdir(folder) if os.path.isdir(folder) else []:
        name, _, suffix = entry.partition(".")
        if not re.fullmatch(NAME, name):
            continue  # `state_dir` may be a folder that holds other things too.
        # The state's time decides; another file's serves only where the state is gone.
        if suffix == "json" or (suffix in ("jsonl", "jsonl.gz", "lock") and name not in used):
            try:
                used[name] = os.path.getmtime(os.path.join(folder, entry))
            except FileNotFoundError:
                continue
    ordered = sorted(used, key=used.__getitem__, reverse=True)
    return [(used[name], Session(state_folder, name)) for name in ordered]
