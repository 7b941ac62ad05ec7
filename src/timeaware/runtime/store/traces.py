"""What the hook leaves for `doctor`, since a hook that fails in silence hides its own breakage."""

from __future__ import annotations

import os
import time

from ..base import files
from ..base.clock import utc
from ..base.values import json_bytes, json_object
from . import names

LARGEST_LOG = 64 * 1024


def mark(state_folder: str, agent: str, what: str, now: float) -> None:
    files.touch(_mark_file(state_folder, agent, what), now)


def last(state_folder: str, agent: str, what: str) -> float | None:
    return files.modified(_mark_file(state_folder, agent, what))


def log(state_folder: str, name: str, now: float, **fields: object) -> None:
    path = log_file(state_folder, name)
    if os.path.exists(path) and os.path.getsize(path) > LARGEST_LOG:
        os.replace(path, f"{path}.1")
    files.append(path, json_bytes({"v": 1, "at": utc(now), **fields}) + b"\n")


def log_error(state_folder: str, agent: str, error: BaseException) -> None:
    try:
        log(state_folder, "errors", time.time(), agent=agent, error=_describe(error))
    except OSError:
        pass  # There is nowhere else to report the error.


def errors_since(state_folder: str, agent: str, since: float) -> list[str]:
    """An agent's logged errors, oldest first. A damaged row is skipped."""
    lines = (files.read(log_file(state_folder, "errors"), 2 * LARGEST_LOG) or b"").splitlines()
    found = []
    for row in map(json_object, lines):
        at, error = row.get("at"), row.get("error")
        sound = isinstance(at, str) and isinstance(error, str) and error.isprintable()
        if sound and row.get("agent") == agent and row["at"] >= utc(since):
            found.append(row["error"])
    return found


def delete_log(state_folder: str, name: str) -> None:
    for ending in "", ".1":
        files.remove(log_file(state_folder, name) + ending)


def log_file(state_folder: str, name: str) -> str:
    return os.path.join(state_folder, f"{name}.log")


def _describe(error: BaseException) -> str:
    """An error's type and place, without its message, which may quote a payload."""
    place, frame = "", error.__traceback__
    while frame:
        path = frame.tb_frame.f_globals.get("__file__", "")
        if path.startswith(os.path.dirname(os.path.dirname(__file__))):
            place = f"{os.path.basename(path)}:{frame.tb_lineno}"
        frame = frame.tb_next
    reason = f" ({error.strerror})" if isinstance(error, OSError) and error.strerror else ""
    return f"{type(error).__name__}{reason} in {place}"


def _mark_file(state_folder: str, agent: str, what: str) -> str:
    return os.path.join(state_folder, names.AGENTS, f"{agent}.{what}")
