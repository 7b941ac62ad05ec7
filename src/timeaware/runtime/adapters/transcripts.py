"""Reads the end of an agent's own log, where each line is a JSON object with a `timestamp`."""

from __future__ import annotations

import json

from ..base import clock, files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from . import Payload

SEARCHED = 4 * 2**20


def latest(path: str, *marks: bytes) -> Iterator[tuple[float, Payload]]:
    """The rows that hold any of these bytes, each with its time, from the last backwards."""
    try:
        for line in files.last_lines(path, SEARCHED):
            if any(mark in line for mark in marks) and (dated := _dated(line)):
                yield dated
    except (OSError, ValueError):
        return


def _dated(line: bytes) -> tuple[float, Payload] | None:
    try:
        row = json.loads(line)
        return clock.from_utc(row["timestamp"]), row
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
