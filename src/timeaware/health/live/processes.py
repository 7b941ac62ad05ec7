"""Runs a program until a deadline, and then ends every process that it started."""

import ctypes
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

PR_SET_CHILD_SUBREAPER = 36
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
LOOK_EVERY = 0.1
GRACE = 1
PIPE_SIZE = 2**20  # OpenCode 1.19 exits without writing what a full pipe did not take.


@dataclass(frozen=True)
class Ended:
    exit_code: int | None  # None if the program ran out of time
    output: bytes


def run(command: list[str], environ: Mapping[str, str], folder: Path, deadline: float) -> Ended:
    """Runs until `deadline`, by `time.monotonic`. Stderr is dropped, since it may quote a key."""
    family = _Family()
    with _adopting_orphans(), _stopping_as_on_ctrl_c():
        try:
            child = subprocess.Popen(
                command,
                bufsize=0,
                pipesize=PIPE_SIZE,
                env={**environ, "PWD": str(folder)},
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # The program cannot prompt at our terminal.
            )
            reader = _Reader(child.stdout)
            while child.poll() is None and time.monotonic() < deadline:
                family.look()
                time.sleep(LOOK_EVERY)
            exit_code = child.poll()
        finally:
            family.end()
    child.poll()
    reader.join(GRACE)
    return Ended(exit_code, reader.output)


class _Reader(threading.Thread):
    """Reads a pipe in the background, since it stays open while any descendant lives."""

    def __init__(self, pipe: IO[bytes] | None) -> None:
        super().__init__(daemon=True)
        self._pipe, self.output = pipe, b""
        self.start()

    def run(self) -> None:
        assert self._pipe
        with self._pipe:
            self.output = self._pipe.read()


class _Family:
    """Our new descendants, tracked one by one since agents give hooks their own process groups."""

    def __init__(self) -> None:
        self._earlier = set(psutil.Process().children(recursive=True))
        self._seen: set[psutil.Process] = set()

    def look(self) -> list[psutil.Process]:
        self._seen |= set(psutil.Process().children(recursive=True)) - self._earlier
        return [process for process in self._seen if process.is_running()]

    def end(self) -> None:
        try:
            self._signal(psutil.Process.terminate)
        finally:  # Also after a second Ctrl-C.
            for _ in range(3):  # A process may start another as it dies.
                self._signal(psutil.Process.kill)

    def _signal(self, send: Callable[[psutil.Process], None]) -> None:
        running = self.look()
        for process in running:
            with suppress(psutil.Error):
                send(process)
        psutil.wait_procs(running, GRACE)


@contextmanager
def _adopting_orphans() -> Iterator[None]:
    """Keeps orphans as our descendants, on Linux. Elsewhere only those seen earlier are ended."""
    _adopt(True)
    try:
        yield
    finally:
        _adopt(False)


def _adopt(is_on: bool) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, int(is_on), 0, 0, 0)


@contextmanager
def _stopping_as_on_ctrl_c() -> Iterator[None]:
    before = {stop: signal.signal(stop, signal.default_int_handler) for stop in STOP_SIGNALS}
    try:
        yield
    finally:
        for stop, handler in before.items():
            signal.signal(stop, handler)
