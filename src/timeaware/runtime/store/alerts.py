"""What those who call the person share through a state folder. No name of a task is among it."""

from __future__ import annotations

import os
import time

from ..base import files, paths
from ..base.record import with_newest
from ..base.values import json_bytes, members, seconds, text
from . import names
from .formats import read_object

MOST_CALLS, MOST_FOLDERS = 256, 8
LOCK_WAIT = 0.5
WATCH_IS_OPEN_FOR = 3  # seconds after its last reading


class AlertRecord:
    def __init__(self, state_folder: str) -> None:
        self._path = os.path.join(state_folder, names.ALERTS)
        self.caller_lock = f"{self._path}.caller"  # The unseen caller holds it while it runs.
        self.caller_starting = f"{self._path}.starting"  # exists until the caller has that lock

    def claim(self, cause: str, began: float, now: float) -> bool:
        """Whether nobody has called since the cause began. If so, this counts as the call."""
        with self._lock():
            called = members(self._load().get("called"))
            is_first = (seconds(called.get(cause)) or 0) < began
            if is_first:
                self._save(called=with_newest(called, cause, now, MOST_CALLS))
        return is_first

    def last_problem(self) -> str:
        """Why the last alert did not arrive, or "" if it did."""
        return text(self._load().get("problem"))

    def note_problem(self, problem: str) -> None:
        if problem != self.last_problem():
            with self._lock():
                self._save(problem=problem)

    def other_folders(self) -> list[str]:
        """The state folders of their own that some agents or terminals have."""
        return list(members(self._load().get("folders")))

    def add_folder(self, folder: str) -> None:
        if folder not in self.other_folders():
            with self._lock():
                known = members(self._load().get("folders"))
                self._save(folders=with_newest(known, folder, True, MOST_FOLDERS))

    def note_open_watch(self) -> None:
        self._refuse_foreign_home()
        files.touch(f"{self._path}.watch", time.time())

    def has_open_watch(self) -> bool:
        return abs(time.time() - (files.modified(f"{self._path}.watch") or 0)) < WATCH_IS_OPEN_FOR

    def _lock(self) -> files.Lock:
        self._refuse_foreign_home()
        return files.Lock(f"{self._path}.lock", LOCK_WAIT, temporary=True)

    def _refuse_foreign_home(self) -> None:
        if paths.in_foreign_home(self._path):
            raise PermissionError(self._path)

    def _load(self) -> dict[str, object]:
        return read_object(self._path, names.RECORD_VERSION, 2**17)

    def _save(self, **changes: object) -> None:
        files.replace(
            self._path, json_bytes({"v": names.RECORD_VERSION, **self._load(), **changes})
        )
