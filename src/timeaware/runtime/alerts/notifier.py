"""Runs the program that delivers each alert, and stops one that hangs."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

from ..base.errors import TimeawareError
from ..base.table import printable
from ..settings import Settings
from ..store.alerts import AlertRecord
from . import routes
from .causes import Alert

LONGEST_COMMAND = 30  # seconds


class Notifier:
    """Runs each delivery beside its caller, so that a slow one holds nothing up."""

    def __init__(self, state_folder: str) -> None:
        self._record = AlertRecord(state_folder)
        self._running: dict[subprocess.Popen[bytes], tuple[str, float]] = {}  # its name and start
        self.problem = ""  # of the last delivery that ended

    def send(self, alert: Alert, chosen: Settings) -> None:
        words = routes.command(chosen, alert.message)
        name = f"alert_command: {words[0]}" if chosen.alert_command else os.path.basename(words[0])
        facts = {"schema": 1, "alert": alert.kind, "message": alert.message}
        try:
            process = _start(words, json.dumps({**facts, "session": alert.session}))
            self._running[process] = name, time.monotonic()
        except OSError as error:
            self._ended(f"{name} could not be run ({error.strerror})")

    def poll(self, patience: float | None = None) -> None:
        """Notes the deliveries that have ended, and stops those that have run too long."""
        patience = LONGEST_COMMAND if patience is None else patience
        for process, (name, started) in list(self._running.items()):
            if (code := process.poll()) is not None:
                self._ended(f"{name} exited with {code}" if code else "")
            elif time.monotonic() - started >= patience:
                _stop_with_its_children(process)
                self._ended(f"{name} was stopped after {time.monotonic() - started:.0f}s")
            else:
                continue
            del self._running[process]

    def finish(self, patience: float | None = None) -> None:
        """Waits for every delivery. None outlives this call, even after Ctrl-C."""
        try:
            while self._running:
                time.sleep(0.02)
                self.poll(patience)
        finally:
            for process in self._running:
                _stop_with_its_children(process)

    def _ended(self, problem: str) -> None:
        self.problem = printable(problem)
        with suppress(OSError, TimeawareError):
            self._record.note_problem(self.problem)  # for doctor


def _start(words: list[str], line: str) -> subprocess.Popen[bytes]:
    # The input is a file, since a write to a pipe may wait for a command that never reads.
    with tempfile.TemporaryFile() as given:
        given.write(f"{line}\n".encode())
        given.seek(0)
        return subprocess.Popen(
            words,
            stdin=given,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=getattr(os, "setpgrp", None),
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


def _stop_with_its_children(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        _start(["taskkill", "/F", "/T", "/PID", str(process.pid)], "").wait()
        process.kill()
    else:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
