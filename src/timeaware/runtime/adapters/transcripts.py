"""Reads the first and the last rows of an agent's own log, where each line is a JSON object."""

from __future__ import annotations

from collections.abc import Iterator

from ..base import clock, files
from ..base.values import MOST_SECONDS, json_object, text
from . import Payload

SEARCHED = 4 * 2**20
ANY_ROW = b'"timestamp"'


def first(path: str) -> Payload:
    try:
        with files.open_to_read(path) as file:
            return json_object(file.readline(SEARCHED))
    except (OSError, ValueError):
        return {}


def latest(path: str, *marks: bytes) -> Iterator[tuple[float, Payload]]:
    """The dated rows that hold any of these bytes, each with its time, from the last backwards."""
    try:
        for line in files.last_lines(path, SEARCHED):
            row = json_object(line) if any(mark in line for mark in marks) else {}
            if row and (at := time_of(row)) is not None:
                yield at, row
    except (OSError, ValueError):
        return


def last_time(path: str, *marks: bytes) -> float | None:
    return next((at for at, _ in latest(path, *marks)), None)


def time_of(row: Payload) -> float | None:
    try:
        at = clock.from_utc(text(row.get("timestamp")))
    except ValueError:
        return None
    return at if 0 <= at < MOST_SECONDS else None
