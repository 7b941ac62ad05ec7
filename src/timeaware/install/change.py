"""One file's change, and the reading and checking that planning needs."""

import os
import re
import stat
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Any

from timeaware.runtime.base import files
from timeaware.runtime.base.errors import TimeawareError, from_os_error
from timeaware.runtime.settings import LARGEST_FILE, editing

# Setup may take a config a little over the limit, and uninstall must still read it.
LARGEST_WITH_OURS = LARGEST_FILE + 2**20


class Role(IntEnum):
    """Setup writes in this order and uninstall in reverse, so that stopping anywhere is safe."""

    ACCESS = -2  # Only the mode of a file or a folder changes.
    DATA = -1  # state, ledgers and backups, which are deleted without being read
    RECEIPT = 0
    RUNTIME = 1
    LAUNCHER = 2
    SETTINGS = 3
    MARKER = 4
    FILE = 5
    CONFIG = 6
    CONSENT = 7


@dataclass
class Change:
    path: Path
    before: bytes | None
    after: bytes | None
    role: Role
    mode: int = 0o644  # for a new file, and for a change of access
    back_up: bool = False
    summary: list[str] = field(default_factory=list)  # the diff in a few words
    syntax: str = ""  # of a config. A whole file of ours has none, and gets no diff.
    ours: list[Any] = field(default_factory=list)  # the values that its diff may show

    @property
    def action(self) -> str:
        return "create" if self.before is None else "delete" if self.after is None else "update"

    def diff(self) -> list[str]:
        if not self.syntax:
            return []
        from timeaware.formats import masking  # Late, since most runs have no change to show.

        ours = set(masking.words(self.ours))
        return masking.between(str(self.path), self.before, self.after, self.syntax, ours)


def read(path: Path) -> bytes | None:
    try:
        found = path.stat()
        if not stat.S_ISREG(found.st_mode):
            raise TimeawareError("is not a regular file", "Move it away and run this again.", path)
        check_size(path, found.st_size, LARGEST_WITH_OURS)
        return files.patiently(path.read_bytes)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise from_os_error(error, path) from None


def check_size(path: Path, size: int, limit: int = LARGEST_FILE) -> None:
    if size > limit:
        raise TimeawareError("is over the limit of 8 MiB", "Shorten it and run this again.", path)


def towards(path: Path, after: bytes | None, role: Role, mode: int = 0o644) -> list[Change]:
    """The change that gives a file of our own this content, if it needs one."""
    before = read(path)
    return [] if before == after else [Change(path, before, after, role, mode)]


def files_under(folder: Path) -> list[Path]:
    """Every file under a folder, sorted. Links to folders are not followed."""
    return sorted(Path(parent, name) for parent, _, names in os.walk(folder) for name in names)


def why_unwritable(path: Path) -> str | None:
    real = path.resolve()
    folder = next(parent for parent in real.parents if os.path.exists(parent))
    if real.is_relative_to("/nix/store"):
        return "is managed by Nix"
    if not folder.is_dir():
        return f"cannot be made, since {folder} is a file"
    if editing.is_read_only(str(real)):
        return "is read-only"
    if editing.is_read_only(str(folder)):
        return "is in a read-only folder"
    if _is_mount(real):
        return "is a mount of one file, which a safe write cannot replace"
    if real.exists() and real.stat().st_nlink > 1:
        return "has another hard link, which a safe write would cut"
    return None


def _is_mount(path: Path) -> bool:
    """Whether a file is a mount, by Linux's own list: `os.path.ismount` misses a bind mount."""
    escaped = re.sub(rb"[ \t\n\\]", lambda mark: b"\\%03o" % ord(mark[0]), bytes(path))
    mounts = (files.read("/proc/self/mountinfo") or b"").split(b"\n")
    return any(mount.split(b" ")[4:5] == [escaped] for mount in mounts)
