"""Locking, replacing and appending, on every OS."""

from __future__ import annotations

import errno
import os
import stat
import sys
import time
from collections.abc import Callable, Iterator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO, TypeVar

    Result = TypeVar("Result")

BINARY = getattr(os, "O_BINARY", 0)
# Opening a pipe, or a file that someone holds a lease on, would otherwise wait.
NO_WAIT = getattr(os, "O_NONBLOCK", 0)
PRIVATE = 0o600
TEMPORARY = ".timeaware-tmp"

if sys.platform == "win32":
    import msvcrt

    BUSY = OSError  # The errno of a busy lock varies.

    def _try_lock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    BUSY = BlockingIOError

    def _try_lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


class Lock:
    """An exclusive lock on a sidecar file. Entering raises TimeoutError after `wait` seconds."""

    def __init__(self, path: str, wait: float, *, temporary: bool = False) -> None:
        self.path = path
        self.wait = wait
        self.temporary = temporary

    def __enter__(self) -> None:
        deadline = time.monotonic() + self.wait
        while not self._acquire():
            if time.monotonic() >= deadline:
                raise TimeoutError(f"{self.path} is locked")
            time.sleep(0.004)

    def __exit__(self, *_: object) -> None:
        # POSIX must unlink while it still holds the lock; Windows cannot unlink an open file.
        if self.temporary and sys.platform != "win32":
            remove(self.path)
        os.close(self.descriptor)
        if self.temporary and sys.platform == "win32":
            try:
                os.unlink(self.path)
            except (PermissionError, FileNotFoundError):
                return  # The next holder has the file open, and will remove it.

    def _acquire(self) -> bool:
        self.descriptor = _open_private(self.path, os.O_RDWR)
        try:
            _try_lock(self.descriptor)
            # The last holder may have unlinked the file that we opened.
            if os.path.samestat(os.fstat(self.descriptor), os.stat(self.path)):
                return True
        except (BUSY, FileNotFoundError):
            pass
        os.close(self.descriptor)
        return False


def patiently(action: Callable[..., Result], *arguments: object) -> Result:
    """Retries on Windows, which denies access while another program is busy with the file."""
    for _ in range(20 if sys.platform == "win32" else 0):
        try:
            return action(*arguments)
        except PermissionError:
            time.sleep(0.05)
    return action(*arguments)


def open_to_read(path: str, buffer: int = 2**13) -> BinaryIO:
    file = open(path, "rb", buffer, opener=lambda name, flags: os.open(name, flags | NO_WAIT))  # noqa: SIM115
    if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        file.close()
        raise OSError(errno.EINVAL, "is not a regular file", path)
    return file


def read(path: str, most: int = -1) -> bytes | None:
    try:
        with open_to_read(path) as file:
            return file.read(most)
    except (FileNotFoundError, NotADirectoryError):
        return None


def last_lines(path: str, most: int) -> Iterator[bytes]:
    """The whole lines in a file's last `most` bytes, from the last backwards."""
    with open_to_read(path) as file:
        end, begun = file.seek(0, os.SEEK_END), b""
        floor = max(0, end - most)
        while end > floor:
            start = file.seek(max(floor, end - max(2**16, len(begun))))
            begun, *whole = (file.read(end - start) + begun).split(b"\n")
            yield from reversed(whole)
            end = start
        if not floor:
            yield begun


def names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except (FileNotFoundError, NotADirectoryError):
        return []


def remove(path: str) -> None:
    try:
        patiently(os.unlink, path)
    except (FileNotFoundError, NotADirectoryError):
        return


def append(path: str, lines: bytes) -> None:
    """Add whole lines in one write, on a new line if the last writer was cut off."""
    with open(_open_private(path, os.O_RDWR | os.O_APPEND), "r+b", buffering=0) as file:
        if file.seek(0, os.SEEK_END):
            file.seek(-1, os.SEEK_END)
            lines = lines if file.read(1) == b"\n" else b"\n" + lines
        file.write(lines)


def touch(path: str, when: float) -> None:
    os.close(_open_private(path, os.O_WRONLY))
    os.utime(path, (when, when))


def modified(path: str) -> float | None:
    return os.path.getmtime(path) if os.path.exists(path) else None


def temporary_name(path: str) -> str:
    """A fixed name is safe, since writers hold a lock. The next run replaces any leftover."""
    folder, name = os.path.split(path)
    return os.path.join(folder, f".{name}{TEMPORARY}")


def replace(path: str, content: bytes, mode: int = PRIVATE, *, careful: bool = False) -> None:
    """Swap in the whole content or none of it.

    A careful write also keeps the old file's owner and permissions, and reaches the disk first.
    """
    temporary = temporary_name(path)
    remove(temporary)
    try:
        with open(
            os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL | BINARY, mode), "wb"
        ) as file:
            if careful and os.path.exists(path):
                _copy_access(path, temporary)
            file.write(content)
            if careful:
                file.flush()
                os.fsync(file.fileno())
        patiently(os.replace, temporary, path)
    except BaseException:
        remove(temporary)
        raise


def _open_private(path: str, flags: int) -> int:
    flags |= os.O_CREAT | BINARY | NO_WAIT
    try:
        return patiently(os.open, path, flags, PRIVATE)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
        return os.open(path, flags, PRIVATE)


def _copy_access(source: str, target: str) -> None:
    import shutil

    if sys.platform != "win32":
        old = os.stat(source)
        os.chown(target, old.st_uid, old.st_gid)
    shutil.copystat(source, target)
    os.utime(target)
