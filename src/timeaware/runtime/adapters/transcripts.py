"""Reads an agent's own log, where each line is a JSON object."""

from __future__ import annotations

from ..base import clock, files
from ..base.values import json_object, seconds, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections import Counter
    from collections.abc import Container, Iterator

    from ..core.event import Event
    from . import Payload

SEARCHED = 4 * 2**20
LONGEST_LINE = 128 * 2**20  # A row may hold the images of a whole request, twice.
ANY_ROW = b'"timestamp"'
# Why a part of a log was passed over.
NOT_JSON = "lines that are cut short or not JSON"
UNKNOWN_KIND = "rows of an unknown kind"
UNPAIRED = "calls with no start or no result"
UNTOLD = "calls that the transcript does not describe"
UNDATED = "rows with no time"
TOO_LONG = f"files with a line over the limit of {LONGEST_LINE // 2**20} MiB"


class LineTooLong(Exception):
    pass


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


def every(path: str, kinds: Container[str], passed_over: Counter[str]) -> Iterator[Payload]:
    """The rows whose `type` is one of these, from the first onwards."""
    with files.open_to_read(path) as file:
        while line := file.readline(LONGEST_LINE + 1):
            if len(line) > LONGEST_LINE:
                raise LineTooLong
            row = json_object(line)
            if text(row.get("type")) in kinds:
                yield row
            elif line.strip():
                passed_over[UNKNOWN_KIND if row else NOT_JSON] += 1


def dated(
    path: str, kinds: Container[str], passed_over: Counter[str], undated: Container[str] = ()
) -> Iterator[tuple[float, Payload]]:
    """The same, each with its time. Only the `undated` kinds are expected to have none."""
    for row in every(path, kinds, passed_over):
        if (at := time_of(row)) is not None:
            yield at, row
        elif row["type"] not in undated:
            passed_over[UNDATED] += 1


def unexplained(event: Event, began: float, ended: float) -> Event:
    """Makes the event stand for time that was not the model's, and may have been the person's."""
    event.kind, event.call, event.at, event.ago = "wait_end", None, ended, ended - began
    return event


def is_unexplained(event: Event) -> bool:
    return event.kind == "wait_end" and event.ago > 0


def last_time(path: str, *marks: bytes) -> float | None:
    return next((at for at, _ in latest(path, *marks)), None)


def time_of(row: Payload) -> float | None:
    try:
        return seconds(clock.from_utc(text(row.get("timestamp"))))
    except ValueError:
        return None
