"""Takes out of what releases up to 0.3 stored all that should not have been kept.

Their hashes had no key, nothing marked a session that ran with the ledger off, and 0.1 and 0.2 kept
words that the shell could not find. Setup migrates all at once, and upkeep bit by bit.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

from ..base import files
from ..base.errors import TimeawareError
from ..core.state import State
from . import sessions, unrecorded
from .formats import project
from .formats import state as state_format
from .formats.key import Key
from .sessions import Session

LOCK_WAIT = 0.4


def run(state_folder: str) -> None:
    for _ in steps(state_folder):
        pass


def steps(state_folder: str, after: str = "", largest: float = float("inf")) -> Iterator[str]:
    """Migrates each session and then each project, and yields where to resume."""
    by_place = {f"1 {name}": name for name in _session_names(state_folder)}
    projects = {f"2 {each.folder}": each for each in project.every(state_folder)}
    for place in sorted(place for place in [*by_place, *projects] if place > after):
        try:
            Key(state_folder).create_if_missing()
            if place in projects:
                with projects[place].lock(LOCK_WAIT):
                    projects[place].key_hashes()
            elif sessions.is_name(by_place[place]):
                _migrate_session(Session(state_folder, by_place[place]), largest)
        except (OSError, TimeawareError):
            pass  # Skip a session or project that is newer, damaged or read-only.
        yield place


def upgrade_state(session: Session, state: State) -> None:
    had_hook = state.last_activity is not None and not state.was_learnt
    if had_hook and not session.ledger.existing_files():
        unrecorded.mark(session.state_folder, session.name)
    state_format.key_hashes(state, session.key)


def _session_names(state_folder: str) -> set[str]:
    """Looks at no file, since with many sessions that would use up all of a prompt's upkeep."""
    folder = sessions.sessions_folder(state_folder)
    entries = (entry.partition(".") for entry in files.names_in(folder))
    return {name for name, _, suffix in entries if suffix in ("json", "jsonl", "jsonl.gz", "lock")}


def _migrate_session(session: Session, largest: float) -> None:
    if sum(map(os.path.getsize, session.ledger.existing_files())) > largest:
        return
    with files.Lock(session.lock_file, LOCK_WAIT):
        state = session.load()
        if not state.is_keyed and (used := files.modified(session.state_file)):
            upgrade_state(session, state)
            session.save(state, used)
        unfound_tasks = session.ledger.migrate()
    for stored in project.every(session.state_folder) if unfound_tasks else ():
        with stored.lock():
            for task in unfound_tasks:
                if all(failed for runs in stored.runs(task).values() for _, _, failed in runs):
                    stored.remove(task)
