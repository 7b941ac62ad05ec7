"""Small records that the sessions of one project share. A bad one is started afresh."""

from __future__ import annotations

import json
import os

from ..base import files
from ..base.errors import TooNew
from ..base.values import digest, is_newer, members

VERSION = 1
FOLDER = r"[0-9a-f]{12}"
FILE = r"(?:task-[0-9a-f]{12}|costly|edits)\.json"
LARGEST = 2**20
LOCK_WAIT = 0.3


def folder_for(state_folder: str, project: str) -> str:
    return os.path.join(state_folder, "projects", digest(os.path.normcase(project)))


def lock(folder: str) -> files.Lock:
    """For writers. A file is swapped in whole, so readers need none."""
    return files.Lock(os.path.join(folder, "lock"), LOCK_WAIT)


def load(path: str) -> dict[str, object]:
    try:
        record = members(json.loads(files.read(path, LARGEST) or b"{}"))
    except (OSError, ValueError, RecursionError):
        return {}
    if is_newer(record, VERSION):
        raise TooNew(path)
    return record


def save(path: str, record: dict[str, object], now: float) -> None:
    files.replace(path, json.dumps({"v": VERSION, **record}, separators=(",", ":")).encode())
    os.utime(path, (now, now))
