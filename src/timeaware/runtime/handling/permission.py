"""Decides whether anything may be recorded. The hook and `learn` both ask here, and nowhere else.

When a project turns `ledger` off, that covers every folder inside it and all its worktrees,
wherever the session began.
"""

from __future__ import annotations

import os

from .. import settings
from ..base import paths, project
from ..settings import Settings
from ..store import unrecorded


class Permission:
    def __init__(self, agent: str, install: str, own: Settings) -> None:
        self._agent, self._install, self._own = agent, install, own
        self._by_folder: dict[str, bool] = {}

    def in_folder(self, folder: str) -> bool:
        if folder not in self._by_folder:
            self._look_up(folder)
        return is_on(self._own) and self._by_folder[folder]

    def in_session(self, folder: str, repository: str) -> bool:
        """Checks the repository too, since its settings still cover a removed worktree."""
        return self.in_folder(folder) and self.in_folder(repository)

    def to_learn(self, session_name: str) -> bool:
        return not unrecorded.is_marked(self._own.state_folder, session_name)

    def _look_up(self, folder: str) -> None:
        below = []
        while folder not in self._by_folder and _is_like_its_parent(folder):
            below.append(folder)
            folder = os.path.dirname(folder)
        if folder not in self._by_folder:
            found = _team_files(folder)
            chosen = (settings.with_team_file(self._agent, self._install, file) for file in found)
            self._by_folder[folder] = all(each.ledger for each in chosen)
        self._by_folder |= dict.fromkeys(below, self._by_folder[folder])


def is_on(chosen: Settings) -> bool:
    return chosen.enabled and chosen.ledger


def _is_like_its_parent(folder: str) -> bool:
    """Whether the folder brings no settings of its own: by a file, a repository or a link."""
    own = (f"{folder}{os.sep}{name}" for name in (".git", paths.TEAM_SETTINGS))
    has_parent = os.path.isabs(folder) and folder != os.path.dirname(folder)
    return has_parent and not (any(map(os.path.lexists, own)) or os.path.islink(folder))


def _team_files(folder: str) -> list[str]:
    """The teams' settings files in `folder`, in its main repository, and above either."""
    if not os.path.isabs(folder) or not paths.could_be_one(folder):
        return []
    around, home = set(), paths.home()
    for inner in {folder, os.path.realpath(folder), project.repository(folder)}:
        while not project.is_inside(home, inner) and inner != os.path.dirname(inner):
            around.add(inner)
            inner = os.path.dirname(inner)
    return list(filter(os.path.lexists, (os.path.join(top, paths.TEAM_SETTINGS) for top in around)))
