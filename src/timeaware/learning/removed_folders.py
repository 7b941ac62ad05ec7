"""Finds the repository of a worktree that is gone, and says whether its sessions may be learnt.

A folder is placed by a record, or by a path that names exactly one known repository. A folder that
cannot be placed took its settings file with it. So where any project that we can find turns the
ledger off, such a folder's sessions are not learnt.
"""

import os
import re
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from timeaware.runtime.base import files, paths, project
from timeaware.runtime.base.errors import TimeawareError
from timeaware.runtime.core.state import State
from timeaware.runtime.handling.permission import Permission
from timeaware.runtime.sessions import lookup

# Where tools put worktrees. The first holds the repository's path, and the others only its name.
IN_OR_BESIDE = r"(.+?)(?:(?:/\.claude/|/\.|[.-])worktrees|/\.conductor)/."
BY_NAME = (
    r"/\.codex/worktrees/[^/]+/([^/]+)",
    r"/(?:conductor/workspaces|\.?worktrees|\.claude-worktrees)/([^/]+)/.",
)
WORKSPACES = r".*/conductor/workspaces/[^/]+(?=/.)"  # Conductor has one for each repository.
ORIGIN = r'\[remote "origin"\][^[]*?\burl *= *(\S+)'


def _is_removed(folder: str) -> bool:
    """Whether a folder is gone or another system's, and in no checkout that names its project."""
    return not os.path.isdir(folder) and not (os.path.isabs(folder) and project.checkout(folder))


def own_project(folder: str) -> str:
    return project.repository(folder) if os.path.isabs(folder) else folder


class KnownProjects:
    """Add every transcript's folder before asking anything."""

    def __init__(self, install: str) -> None:
        self._install = install
        self.is_removed = cache(_is_removed)
        self._in_transcripts: dict[str, set[str]] = {}  # by folder: the origins recorded for it
        self._by_parent: dict[Path, list[str]] = {}
        self._placed: dict[str, str | None] = {}

    def add(self, folder: str, origin: str = "") -> None:
        """`origin` is a folder of the same repository, or the address of its remote."""
        origins = self._in_transcripts.setdefault(folder, set())
        if origin and paths.could_be_one(origin):
            origins.add(origin)

    def repository_of(self, removed: str) -> str | None:
        if removed and removed not in self._placed:
            found = self._recorded.get(removed) or self._by_transcript(removed)
            self._placed[removed] = min(found) if len(found) == 1 else None
        return self._placed.get(removed)

    def all_allow(self, removed: str, permission: Permission) -> bool:
        parents = Path(removed).parents if os.path.isabs(removed) else ()
        neighbours = [each for parent in parents for each in self._inside(parent)]
        known = [*self._in_transcripts, *(state.repository for state in self._stored), *neighbours]
        return all(map(permission.in_folder, known))

    def _by_transcript(self, removed: str) -> set[str]:
        origins = self._in_transcripts.get(removed, set())
        folders = set(filter(os.path.isabs, origins)) - {removed}
        remotes = origins - folders - {removed}
        known = self._repositories
        if os.path.isabs(removed):  # Worktrees that are left show their repository.
            left = Path(removed).parent.glob("*/.git")
            known = known | {project.repository(str(each.parent)) for each in left}
        if remotes:
            known = {each for each in known if _remote(each) in (None, *remotes)}
            if len(same := set(filter(_remote, known))) == 1:
                return same
        return set(map(own_project, folders)) or _named_by(removed, known)

    @cached_property
    def _stored(self) -> list[State]:
        found = []
        for _, session in lookup.known(self._install):
            # `learn` reports an error when it reads this session's transcript.
            with suppress(OSError, TimeawareError):
                found.append(session.load())
        return found

    @cached_property
    def _repositories(self) -> set[str]:
        """The projects that are git's, and those that are gone and do not look like worktrees."""
        found = {*map(own_project, self._in_transcripts), *(s.repository for s in self._stored)}
        return {each for each in found if each and _may_have_worktrees(each)}

    @cached_property
    def _recorded(self) -> dict[str, set[str]]:
        """By folder: its repository as we stored it, or as git has it until it prunes."""
        found: dict[str, set[str]] = {}
        for state in self._stored:
            is_placed = not state.was_learnt or state.repository != own_project(state.folder)
            if is_placed and state.repository:
                found.setdefault(state.folder, set()).add(state.repository)
        for repository in self._repositories:
            for record in Path(repository).glob(".git/worktrees/*/gitdir"):
                folder = os.path.dirname(os.path.normpath(record.parent / _text(record).strip()))
                found.setdefault(folder, set()).add(repository)
        return found

    def _inside(self, parent: Path) -> list[str]:
        if parent not in self._by_parent:
            found = parent.glob(f"*/{paths.TEAM_SETTINGS}")
            self._by_parent[parent] = [str(file.parent) for file in found]
        return self._by_parent[parent]


def _named_by(removed: str, known: set[str]) -> set[str]:
    """The repositories that the folder's path may stand for."""
    path = removed.replace("\\", "/")
    if near := re.match(IN_OR_BESIDE, path):
        top = removed[: near.end(1)]
        if own_project(top) in known or os.path.exists(os.path.join(top, ".git")):
            return {own_project(top)}
    name = next((found[1] for layout in BY_NAME if (found := re.search(layout, path))), None)
    named = {each for each in known if each.replace("\\", "/").rpartition("/")[2] == name}
    workspaces = re.match(WORKSPACES, path)
    return named or ({removed[: workspaces.end()]} if workspaces else set())


def _may_have_worktrees(folder: str) -> bool:
    if os.path.isdir(folder):
        return os.path.exists(os.path.join(folder, ".git"))
    path = folder.replace("\\", "/") + "/."
    return not any(re.search(layout, path) for layout in (IN_OR_BESIDE, *BY_NAME))


def _remote(repository: str) -> str | None:
    found = re.search(ORIGIN, _text(Path(repository, ".git/config")))
    return found[1] if found else None


def _text(path: Path) -> str:
    try:
        return os.fsdecode(files.read(str(path), 2**20) or b"")
    except (OSError, ValueError):
        return ""
