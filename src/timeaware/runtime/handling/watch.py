"""Takes a snapshot of the watched files and of git's HEAD."""

from __future__ import annotations

import os
import stat

from ..base import files, project, time_limits
from ..base.values import digest_of_bytes
from ..core.context import FileSnapshot, Fingerprint
from ..store.formats.key import Key

LONGEST_LOOK = 0.5  # The session is locked meanwhile, and the next hook waits for 1 s.
LARGEST_HASHED = 2**20


def look(known: dict[str, Fingerprint | None], folder: str, key: Key) -> FileSnapshot:
    def snapshot() -> FileSnapshot:
        found = {path: _fingerprint(path, old, key) for path, old in known.items()}
        return FileSnapshot(
            files=found, head=_head(folder), branch=folder and project.branch(folder)
        )

    try:
        return time_limits.within(LONGEST_LOOK, snapshot)
    except TimeoutError:
        return FileSnapshot(timed_out=True)


def _fingerprint(path: str, known: Fingerprint | None, key: Key) -> Fingerprint | None:
    try:
        found = os.stat(path)
        if not stat.S_ISREG(found.st_mode):
            return None
        modified, size = found.st_mtime, found.st_size
        if known and (known[0], known[1]) == (modified, size):
            return known
        if size > LARGEST_HASHED:
            return modified, size, str([modified, size])
        return modified, size, key.keyed(digest_of_bytes(files.read(path) or b""))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        return known  # Unreadable is not the same as changed.


def _head(folder: str) -> Fingerprint | None:
    head = project.head(folder) if folder else None
    if head is None:
        return None
    commit, modified = head
    return modified, 0, commit
