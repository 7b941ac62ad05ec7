"""Reads the whole of an agent's log of JSON lines, and counts what it passes over."""

import io
from collections import Counter
from collections.abc import Container, Iterator

import msgspec

from timeaware.runtime.adapters import Payload
from timeaware.runtime.adapters.transcripts import time_of
from timeaware.runtime.base import files
from timeaware.runtime.base.values import json_object, members, text
from timeaware.runtime.core.event import Event

LONGEST_LINE = 128 * 2**20  # A row may hold the images of a whole request, twice.
BUFFER = 2**18
# Why a part of a log was passed over.
NOT_JSON = "lines that are cut short or not JSON"
UNKNOWN_KIND = "rows of an unknown kind"
UNPAIRED = "calls with no start or no result"
UNTOLD = "calls that the transcript does not describe"
UNDATED = "rows with no time"
TOO_LONG = f"files with a line over the limit of {LONGEST_LINE // 2**20} MiB"


class LineTooLong(Exception):
    pass


def every(path: str, kinds: Container[str], passed_over: Counter[str]) -> Iterator[Payload]:
    """Yields each row whose `type` is in `kinds`, and counts the others in `passed_over`."""
    with io.BufferedReader(files.open_to_read(path), BUFFER) as file:
        while line := file.readline(LONGEST_LINE + 1):
            if len(line) > LONGEST_LINE:
                raise LineTooLong
            row = parsed(line)
            if text(row.get("type")) in kinds:
                yield row
            elif line.strip():
                passed_over[UNKNOWN_KIND if row else NOT_JSON] += 1


def parsed(written: bytes | str) -> Payload:
    """The same as `json_object`, in less than half its time."""
    try:
        return members(msgspec.json.decode(written))
    except (msgspec.DecodeError, ValueError, RecursionError):
        # Only the hook's own parser takes half of a surrogate pair, as in a text that was cut.
        return json_object(written)


def dated(
    path: str, kinds: Container[str], passed_over: Counter[str], undated: Container[str] = ()
) -> Iterator[tuple[float, Payload]]:
    """Yields (time, row) for those kinds. A row with no time is counted, unless in `undated`."""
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
