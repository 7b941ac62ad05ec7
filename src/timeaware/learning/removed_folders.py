"""Says whether a folder that is gone may have been a worktree of a project with `ledger` off.

Git keeps no trace of a removed worktree, and its settings file went with it. So where any project
that we can find turns the ledger off, such a folder's sessions are not learnt.
"""

import os
from functools import cached_property
from pathlib import Path

from timeaware.runtime.base import paths, project
from timeaware.runtime.base.errors import TimeawareError
from timeaware.runtime.handling.permission import Permission
from timeaware.runtime.sessions import lookup


def is_removed(folder: str) -> bool:
    """Whether a folder is gone, and lay in no checkout that would still name its project."""
    return os.path.isabs(folder) and not os.path.isdir(folder) and not project.checkout(folder)


class KnownProjects:
    def __init__(self, install: str) -> None:
        self._install = install
        self._in_transcripts: set[str] = set()
        self._by_parent: dict[Path, list[str]] = {}

    def add(self, folder: str) -> None:
        self._in_transcripts.add(folder)

    def all_allow(self, removed: str, permission: Permission) -> bool:
        neighbours = [each for parent in Path(removed).parents for each in self._inside(parent)]
        known = [*self._in_transcripts, *self._in_stored_sessions, *neighbours]
        return all(map(permission.in_folder, known))

    @cached_property
    def _in_stored_sessions(self) -> set[str]:
        found = set()
        for _, session in lookup.known(self._install):
            try:
                found.add(session.load().repository)
            except (OSError, TimeawareError):
                continue  # `learn` reports the error when it reads this session's transcript.
        return found

    def _inside(self, parent: Path) -> list[str]:
        if parent not in self._by_parent:
            found = parent.glob(f"*/{paths.TEAM_SETTINGS}")
            self._by_parent[parent] = [str(file.parent) for file in found]
        return self._by_parent[parent]
