"""Reads the whole of an agent's log of JSON lines, and counts what it passes over."""

import io
from collections import Counter
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from functools import cache
from typing import BinaryIO

from timeaware.runtime.adapters import Payload
from timeaware.runtime.adapters.transcripts import SEARCHED, time_of
from timeaware.runtime.base import files
from timeaware.runtime.base.values import json_object, text
from timeaware.runtime.core.event import Call, Event
from timeaware.runtime.core.waits import QUICKEST_PERSON

LONGEST_LINE = 128 * 2**20  # A row may hold the images of a whole request, twice.
BUFFER = 2**18
OUR_NOTE = "[timeaware] "
# Why a part of a log was passed over.
NOT_JSON = "lines that are cut short or not JSON"
UNKNOWN_KIND = "rows of an unknown kind"
UNPAIRED = "calls with no start or no result"
UNTOLD = "calls that the transcript does not describe"
UNDATED = "rows with no time"
TOO_LONG = f"files with a line over the limit of {LONGEST_LINE // 2**20} MiB"


class LineTooLong(Exception):
    pass


@contextmanager
def opened(path: str) -> Iterator[BinaryIO]:
    with files.open_to_read(path, BUFFER) as file:
        if not path.endswith(".zst"):
            yield file
            return
        import zstandard  # Late, since only Codex compresses its logs, and only if asked to.

        try:
            stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
            yield io.BufferedReader(stream, BUFFER)
        except zstandard.ZstdError as error:
            raise OSError(str(error)) from None


def first(path: str) -> Payload:
    with opened(path) as file:
        return parsed(file.readline(SEARCHED))


def every(
    path: str, kinds: Container[str], passed_over: Counter[str], shape: type = dict
) -> Iterator[Payload]:
    """Yields each row whose `type` is in `kinds`, and counts the others in `passed_over`."""
    parse = _parser(shape)
    with opened(path) as file:
        while line := file.readline(LONGEST_LINE + 1):
            if len(line) > LONGEST_LINE:
                raise LineTooLong
            row = parse(line)
            if text(row.get("type")) in kinds:
                yield row
            elif line.strip():
                passed_over[UNKNOWN_KIND if parsed(line) else NOT_JSON] += 1


def parsed(written: bytes | str) -> Payload:
    """The same as `json_object`, in less than half its time."""
    return _parser(dict)(written)


@cache
def _parser(shape: type) -> Callable[[bytes | str], Payload]:
    import msgspec  # Late, since many commands only look for transcripts.

    decode: Callable[[bytes | str], Payload] = msgspec.json.Decoder(shape).decode

    def parse(written: bytes | str) -> Payload:
        try:
            return decode(written)
        except (msgspec.DecodeError, ValueError, RecursionError):
            # The hook's own parser takes any shape, and a text that was cut in a surrogate pair.
            return json_object(written)

    return parse


def dated(
    path: str, kinds: Container[str], passed_over: Counter[str], undated: Container[str] = ()
) -> Iterator[tuple[float, Payload]]:
    """Yields (time, row) for those kinds. A row with no time is counted, unless in `undated`."""
    for row in every(path, kinds, passed_over):
        if (at := time_of(row)) is not None:
            yield at, row
        elif row["type"] not in undated:
            passed_over[UNDATED] += 1


def blocks(message: Payload, kind: str) -> list[Payload]:
    content = message.get("content")
    listed = content if isinstance(content, list) else [{"text": content}]
    return [each for each in listed if isinstance(each, dict) and each.get("type", "text") == kind]


def words(message: Payload) -> str:
    """A message's text, without our own notes."""
    said = (text(block.get("text")) for block in blocks(message, "text"))
    return "\n".join(each for each in said if not each.startswith(OUR_NOTE))


def mark_untimed(call: Call) -> None:
    """Marks a call whose time may hold a wait for an approval, or for another call."""
    if not (call.delegates or call.asks_person):
        is_brief = (call.duration or 0) < QUICKEST_PERSON
        # If only a task's quick runs counted, it would seem to be quick.
        call.duration_unreliable = not is_brief or (call.is_memorable and call.outcome != "running")


def unexplained(event: Event, began: float, ended: float) -> Event:
    """Makes the event stand for time that was not the model's, and may have been the person's."""
    event.kind, event.call, event.at, event.ago = "wait_end", None, ended, ended - began
    return event


def is_unexplained(event: Event) -> bool:
    return event.kind == "wait_end" and event.ago > 0
