"""Notices which of the agent's files, and whether git's HEAD, changed since the last activity.

Looking at every activity, and not only at a turn's end, keeps the agent's own edits out even
when a turn is interrupted. No process is started.
"""

from __future__ import annotations

import hashlib
import os
import stat

from ..base import files, patience
from ..core.event import Event
from ..core.state import State, remember

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Fingerprint = list[Any]  # modified, size, content

MOST_FILES = 50
LONGEST_LOOK = 0.5  # The session is locked meanwhile, and the next hook waits for 1 s.
LARGEST_HASHED = 2**20


def look(event: Event, state: State) -> None:
    """Put the differences on the event, and the new fingerprints in the state."""
    named = _named_files(event, state)
    try:
        found, head = patience.within(LONGEST_LOOK, lambda: _fingerprints(state, named))
    except TimeoutError:
        state.watched, state.head = {}, None  # So that one dead folder does not slow every hook.
        return
    edited = named if event.call and event.call.edits else []
    changed = []
    for path, old in list(state.watched.items()):
        new = found[path]
        if _differs(old, new, event) and path not in edited:
            changed.append(path)
        if new:
            state.watched[path] = new
        else:
            del state.watched[path]
    for path in named:
        if new := found[path]:
            remember(state.watched, path, new, MOST_FILES)
    event.changed_files = tuple(reversed(changed))
    event.head_moved = bool(state.head and head and _differs(state.head, head, event))
    state.head = head


def _fingerprints(
    state: State, named: list[str]
) -> tuple[dict[str, Fingerprint | None], Fingerprint | None]:
    known = {**dict.fromkeys(named), **state.watched}
    found = {path: _fingerprint(path, old) for path, old in known.items()}
    return found, _head(state.folder) if state.folder else None


def _named_files(event: Event, state: State) -> list[str]:
    names = event.call.files[:MOST_FILES] if event.call else ()
    paths = (os.path.join(event.folder or state.folder, os.path.expanduser(n)) for n in names)
    return [os.path.normpath(path) for path in paths if os.path.isabs(path)]


def _differs(old: Fingerprint, new: Fingerprint | None, event: Event) -> bool:
    # A command that ends a gap may have made the change itself.
    command = event.call is not None and not event.call.files
    if new is None:
        return not command
    return bool(old[2] != new[2] and not (command and event.began - 1 <= new[0] <= event.time + 1))


def _fingerprint(path: str, known: Fingerprint | None) -> Fingerprint | None:
    try:
        found = os.stat(path)
        if not stat.S_ISREG(found.st_mode):
            return None
        surface = [found.st_mtime, found.st_size]
        if known and known[:2] == surface:
            return known
        if found.st_size > LARGEST_HASHED:
            return [*surface, str(surface)]
        return [*surface, hashlib.sha256(files.read(path) or b"").hexdigest()[:12]]
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        return known  # Unreadable is not the same as changed.


def _head(folder: str) -> Fingerprint | None:
    while not os.path.exists(git := os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return None
    try:
        if os.path.isfile(git):  # A worktree or submodule points to its real folder.
            git = os.path.join(folder, _line(git).partition("gitdir: ")[2])
        holder = os.path.join(git, "HEAD")
        modified, commit = os.path.getmtime(holder), _line(holder)
        if commit.startswith("ref: "):
            common = os.path.join(git, _line(os.path.join(git, "commondir")))
            holder, commit = _resolve(common, commit[len("ref: ") :])
        return [max(modified, os.path.getmtime(holder)), 0, commit] if commit else None
    except (OSError, ValueError):
        return None


def _resolve(git: str, ref: str) -> tuple[str, str]:
    """The file that holds a ref, and its commit."""
    loose = os.path.join(git, ref)
    if commit := _line(loose):
        return loose, commit
    packed = os.path.join(git, "packed-refs")
    ending = os.fsencode(f" {ref}\n")
    with files.open_to_read(packed) as lines:
        return packed, next(
            (line.split()[0].decode() for line in lines if line.endswith(ending)), ""
        )


def _line(path: str) -> str:
    return os.fsdecode((files.read(path, 1024) or b"").strip()) if os.path.isfile(path) else ""
