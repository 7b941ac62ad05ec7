"""Moves what was learnt under a removed worktree, now or by an earlier release, to its repository.

The runs move before the session does, and moving them again changes nothing, so a kill loses none.
"""

import os
from contextlib import suppress
from functools import cache

from timeaware.runtime.base import clock, files
from timeaware.runtime.base.errors import TimeawareError
from timeaware.runtime.handling.permission import Permission
from timeaware.runtime.settings import Settings
from timeaware.runtime.store import sessions
from timeaware.runtime.store.formats import project
from timeaware.runtime.store.history import History
from timeaware.runtime.store.sessions import Session

from .keeping import LOCK_WAIT
from .removed_folders import KnownProjects, own_project


def regroup(agent: str, chosen: Settings, known: KnownProjects, permission: Permission) -> None:
    @cache
    def move_runs(folder: str) -> tuple[str, str]:
        """Returns the folder's own project, and the repository that takes its place, if any."""
        own = own_project(folder)
        repository = known.repository_of(folder) if known.is_removed(folder) else None
        if not repository or repository == own or not permission.in_folder(repository):
            return own, ""
        # A session that began in a subfolder ran only that folder's part of each task.
        if not os.path.isdir(os.path.join(repository, os.path.basename(folder))):
            _move_runs(own, repository, chosen)
        return own, repository

    for used, session in sessions.newest_first(chosen.state_folder):
        if session.agent != agent:
            continue
        # `learn` reports a damaged session when it reads that session's transcript.
        with suppress(TimeawareError):
            state = session.load()
            own, repository = move_runs(state.folder)
            if repository and state.repository == own:
                _move_session(session, repository, used)


def _move_runs(folder: str, repository: str, chosen: Settings) -> None:
    stored = project.of(chosen.state_folder, folder)
    if any(stored.tasks()):
        with stored.lock(LOCK_WAIT):
            for task, forms in stored.tasks():
                History(repository, chosen, clock.now()).merge(task, forms)
            stored.remove(None)


def _move_session(session: Session, repository: str, used: float) -> None:
    with files.Lock(session.lock_file, LOCK_WAIT):
        state = session.load()
        state.repository = repository
        session.save(state, files.modified(session.state_file) or used)
