"""The one place where the manager writes or deletes a file, and the lock that it does so under."""

import os
import signal
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from timeaware.runtime.base import files
from timeaware.runtime.base.errors import TimeawareError, from_os_error

from .change import Change, Role, read
from .machine import Target
from .records import backups

LOCK_WAIT = 60


@contextmanager
def exclusive(target: Target) -> Iterator[None]:
    """Holds setup's lock, and ignores Ctrl-C meanwhile so that the writing is finished."""
    # Every user must be able to read a system install, whatever root's umask.
    umask = os.umask(0o022) if target.is_system else None
    try:
        target.records.mkdir(0o755 if target.is_system else 0o700, parents=True, exist_ok=True)
        with files.Lock(str(target.lock), LOCK_WAIT, temporary=True):
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            try:
                yield
            finally:
                signal.signal(signal.SIGINT, handler)
    finally:
        if umask is not None:
            os.umask(umask)


def write(change: Change) -> None:
    try:
        if change.role is Role.ACCESS:
            change.path.chmod(change.mode)
        elif change.role is Role.DATA:
            files.remove(str(change.path))
        elif _is_pending(change):
            if change.after is None:
                _delete(change)
            else:
                _replace(change, change.after)
    except OSError as error:
        raise from_os_error(error, change.path) from None


def write_all(changes: Iterable[Change]) -> None:
    for change in changes:
        write(change)


def touch(path: Path) -> None:
    """Sets a file's time to now. A missing file stays missing."""
    with suppress(OSError):
        os.utime(path)


def back_up(target: Target, change: Change, reason: str) -> None:
    if change.back_up and _is_pending(change):
        write_all(backups.changes(target, change, reason))


def _is_pending(change: Change) -> bool:
    current = read(change.path)
    if current not in (change.before, change.after):
        raise TimeawareError(
            "changed after the plan was made, so it was left alone", "Run this again.", change.path
        )
    return current != change.after


def _delete(change: Change) -> None:
    files.remove(str(change.path.resolve()))
    # A link to a file of ours is useless without it; a link to a config is the user's.
    if change.role is Role.FILE:
        files.remove(str(change.path))


def _replace(change: Change, content: bytes) -> None:
    real = change.path.resolve()
    private = real.parent.name == "backups"
    real.parent.mkdir(0o700 if private else 0o777, parents=True, exist_ok=True)
    # The runtime and markers need no careful write: damage only silences hooks until a setup.
    careful = change.role not in (Role.RUNTIME, Role.MARKER)
    # Keep an existing marker's times, or the hook would see a reinstall and tell of no gap.
    is_reworded_marker = change.role is Role.MARKER and change.before is not None
    times = {path: path.stat() for path in (real, real.parent)} if is_reworded_marker else {}
    files.replace(str(real), content, change.mode, careful=careful)
    for path, old in times.items():
        os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))
