"""A session's ledger as it is stored: JSON Lines, with the older rows compressed.

Only valid rows, upgraded to today's form, are returned, so callers need not check them.
"""

from __future__ import annotations

import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from ...base import files
from ...base.clock import from_utc, utc
from ...base.errors import TimeawareError, TooNew
from ...base.values import is_newer, json_bytes, json_object
from ...core.event import NOT_FOUND
from .key import Key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO, Literal, TypedDict

    from ...core.event import Ending, Outcome

    class Row(TypedDict, total=False):
        """A row of any kind."""

        v: int
        kind: Literal[
            "call", "call_end", "prompt", "wait", "note", "turn_end", "session_end", "compaction"
        ]
        agent: str
        session: str
        subagent: str | None
        at: str
        human: bool
        joins_turn: bool
        text: str
        ending: Ending
        exact: bool
        tool_use_id: str | None
        tool: str
        label: str | None
        task: str | None
        part: str | None
        counts: bool
        repeats: bool
        repository: str
        args_hash: str
        started_at: str
        background_at: str
        finished_at: str
        duration_ms: int | None
        outcome: Outcome
        success: bool | None
        says_passed: bool
        exit_code: int | None


VERSION = 1
TEXTS = (
    "kind agent session subagent tool_use_id tool label task part repository args_hash outcome "
    "ending text"
)
TYPES = {
    **dict.fromkeys(TEXTS.split(), str),
    **dict.fromkeys(("duration_ms", "exit_code"), int),
    **dict.fromkeys(("success", "says_passed", "human", "exact", "counts", "repeats"), bool),
}
TIMES = {
    "call": ("started_at", "finished_at"),
    "call_end": ("started_at", "at"),
    "wait": ("started_at", "at"),
}
OUTCOMES = (None, "ok", "failed", "timed-out", "interrupted", "running", "unknown")
LARGEST_NUMBER = 2**53
LAST_TIME = 2**34  # in the year 2514. Windows cannot format a time past the year 3000.
END_TIME = rb'"(?:finished_)?at": ?"([^"]*)"'
PLAIN_HASH = rb'("(?:args_hash|part)": ?")([0-9a-f]{12})(?![0-9a-f])'
ERASED = "[erased]"  # in place of a name in a note
GZIP_TRAILER = 8  # bytes: the checksum and the length of what was compressed last


class Ledger:
    """One session's ledger. Any change but an append needs the session's lock."""

    def __init__(self, stem: str, key: Key) -> None:
        self._key = key
        self.file = f"{stem}.jsonl"
        self.compressed_file = f"{stem}.jsonl.gz"

    def existing_files(self) -> list[str]:
        """The ledger's files, oldest first. A session resumed after compression has two."""
        return [path for path in (self.compressed_file, self.file) if os.path.exists(path)]

    def append(self, rows: list[Row]) -> None:
        if rows:
            files.append(self.file, b"".join(map(_line, rows)))

    def read(self, since: float = 0, until: float = LAST_TIME) -> Iterator[Row]:
        """Yields the rows. A background call is merged with its end, and keeps its own place."""
        earliest, latest = utc(max(0, since)), utc(min(until, LAST_TIME))
        ends = self._rows(line for line in self._lines() if b'"call_end"' in line)
        end_of = {call_key(end): end for end in ends if end["kind"] == "call_end"}
        lines = _lines_between(earliest, latest, self._lines()) if since else self._lines()
        for row in self._rows(lines):
            if (
                row.get("outcome") == "running"
                and row["kind"] == "call"
                and call_key(row) in end_of
            ):
                row = _merged(row, end_of[call_key(row)])
            if row["kind"] != "call_end" and earliest <= ended_at(row) <= latest:
                yield row

    def notes(self) -> Iterator[str]:
        rows = self._rows(line for line in self._lines() if b'"note"' in line)
        return (row["text"] for row in rows if row["kind"] == "note")

    def last_time(self) -> float:
        return max((from_utc(ended_at(row)) for row in self._rows(self._lines())), default=0)

    def compress(self) -> None:
        """Gzip members can be joined, so a resumed session's rows follow the earlier ones."""
        import gzip

        earlier = files.read(self.compressed_file) or b""
        for _ in _uncompressed(io.BytesIO(earlier), self.compressed_file):
            pass  # Raises for a damaged file, since rows added after the damage could not be read.
        with files.open_to_read(self.file) as file:
            _skip_compressed(file, earlier[-GZIP_TRAILER:])
            rows, size = file.read(), file.tell()
        if rows and len(rows) < size == os.path.getsize(self.file):
            files.replace(self.file, rows, careful=True)  # Only the last member is ever skipped.
            size = len(rows)
        if rows:
            member = gzip.compress(rows if rows.endswith(b"\n") else rows + b"\n", 3)
            files.replace(self.compressed_file, earlier + member, careful=True)
        if os.path.getsize(self.file) == size:  # A hook that could not get the lock still appends.
            os.unlink(self.file)

    def insert(self, rows: list[Row]) -> None:
        """Inserts past rows in order of time. Either all are written or none."""
        from heapq import merge

        new = [(ended_at(row), _line(row)) for row in sorted(rows, key=ended_at)]

        def with_new_rows(lines: Iterator[bytes]) -> Iterable[bytes]:
            return (line for _, line in merge(_with_times(lines), new, key=lambda timed: timed[0]))

        self._rewrite(with_new_rows)

    def erase(self, name: re.Pattern[str]) -> int:
        """Blanks a name, and returns the number of rows that held it."""
        self.last_time()  # This refuses a ledger of a later release.
        count = sum(_without_name(line, name) != line for line in self._lines())
        if count:
            self._rewrite(lambda lines: (_without_name(line, name) for line in lines))
        return count

    def migrate(self) -> set[str]:
        """Keys the plain hashes of earlier releases, and drops the names that they should not have
        kept. Returns the tasks among those names.
        """
        unfound, tasks = self._calls_not_found(), set()

        def migrated(line: bytes) -> bytes:
            row: Any = json_object(line) if unfound else {}
            if row.get("kind") == "call" and _is_sound(row) and call_key(row) in unfound:
                tasks.add(row.get("task") or "")
                line = _line(_without_names(row))
            keyed = self._key.keyed
            return re.sub(PLAIN_HASH, lambda at: at[1] + keyed(at[2].decode()).encode(), line)

        if unfound or any(re.search(PLAIN_HASH, line) for line in self._lines()):
            self.last_time()  # This refuses a ledger of a later release.
            self._rewrite(lambda lines: map(migrated, lines))
        return tasks - {""}

    def _calls_not_found(self) -> set[tuple[object, ...]]:
        """Calls whose command was not found. Before 0.3 the word was kept, and may be a secret."""
        marks = [str(code).encode() for code in NOT_FOUND]
        suspects = (line for line in self._lines() if any(mark in line for mark in marks))
        return {call_key(row) for row in map(json_object, suspects) if _was_not_found(row)}

    def _rewrite(self, change: Callable[[Iterator[bytes]], Iterable[bytes]]) -> None:
        import gzip

        is_compressed = os.path.exists(self.compressed_file)
        while is_compressed and os.path.exists(self.file):
            self.compress()
        size = self._plain_size()
        content = b"".join(change(self._lines()))
        if self._plain_size() != size:  # A hook that could not get the lock appended.
            self._rewrite(change)
        elif is_compressed:
            files.replace(self.compressed_file, gzip.compress(content, 3), careful=True)
        else:
            files.replace(self.file, content, careful=True)

    def _plain_size(self) -> int:
        return os.path.getsize(self.file) if os.path.exists(self.file) else 0

    def _rows(self, lines: Iterable[bytes]) -> Iterator[Row]:
        for line in lines:
            row: Any = json_object(line)  # Empty if it was torn by a crash or a full disk.
            if is_newer(row, VERSION):
                raise TooNew(self.existing_files()[-1])
            if _is_sound(row):
                for field in filter(row.get, ("args_hash", "part")):
                    row[field] = self._key.keyed(row[field])
                yield _upgraded(row)

    def _lines(self) -> Iterator[bytes]:
        from contextlib import ExitStack

        with ExitStack() as stack:
            # In this order, rows that are being compressed meanwhile are in at least one of them.
            plain, compressed = (
                stack.enter_context(files.open_to_read(path)) if os.path.exists(path) else None
                for path in (self.file, self.compressed_file)
            )
            if compressed:
                yield from _uncompressed(compressed, self.compressed_file)
            if compressed and plain:
                compressed.seek(max(0, compressed.tell() - GZIP_TRAILER))
                _skip_compressed(plain, compressed.read())
            yield from plain or ()


def ended_at(row: Row) -> str:
    return row["finished_at"] if row["kind"] == "call" else row["at"]


def _line(row: Row) -> bytes:
    return json_bytes({"v": VERSION, **row}) + b"\n"


def _uncompressed(file: BinaryIO, path: str) -> Iterator[bytes]:
    import gzip
    import zlib

    try:
        yield from gzip.GzipFile(fileobj=file)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise TimeawareError("is damaged", "Delete it to read the newer rows.", path) from None


def _skip_compressed(plain: BinaryIO, trailer: bytes) -> None:
    """Seeks past rows that a killed hook had compressed but not yet removed."""
    import zlib

    checksum, length = (int.from_bytes(half, "little") for half in (trailer[:4], trailer[4:]))
    is_there = 0 < length <= os.fstat(plain.fileno()).st_size + 1  # A last newline may be missing.
    if is_there and zlib.crc32(plain.read(length).ljust(length, b"\n")) != checksum:
        plain.seek(0)


def _lines_between(earliest: str, latest: str, lines: Iterator[bytes]) -> Iterator[bytes]:
    """Drops most other lines unparsed. A job's line stays, since the job may have ended later."""
    end_time, first, last = re.compile(END_TIME), earliest.encode(), latest.encode()
    for line in lines:
        if (
            not (found := end_time.search(line))
            or first <= found[1] <= last
            or b'"running"' in line
        ):
            yield line


def _with_times(lines: Iterator[bytes]) -> Iterator[tuple[str, bytes]]:
    """Pairs each line with its end time. A torn line gets "", and so stays where it is."""
    for line in lines:
        found = re.search(END_TIME, line)
        yield found[1].decode(errors="replace") if found else "", line.rstrip(b"\n") + b"\n"


def _upgraded(row: Row) -> Row:
    if row["kind"] not in ("call", "call_end") or "counts" in row:
        return row
    if not row.get("outcome"):  # Version 0.1 had only `success`.
        success = row.get("success")
        row["outcome"] = "unknown" if success is None else "ok" if success else "failed"
    if row["kind"] == "call" and "task" not in row:
        # Version 0.1 did not tell a part from the whole, so only equal arguments are alike.
        row["task"], row["part"] = row.get("label"), row.get("args_hash")
    if _was_not_found(row):
        return _without_names(row)
    is_timed = row.get("duration_ms") is not None
    row["counts"] = is_timed and row["outcome"] in ("ok", "failed", "unknown")
    return row


def _was_not_found(row: Any) -> bool:
    is_earlier = row.get("kind") in ("call", "call_end") and "counts" not in row
    return is_earlier and row.get("exit_code") in NOT_FOUND and _is_sound(row)


def _without_names(row: Row) -> Row:
    outcome = row.get("outcome") or "failed"
    return {**row, "label": None, "task": None, "part": None, "outcome": outcome, "counts": False}


def _without_name(line: bytes, name: re.Pattern[str]) -> bytes:
    row: Any = json_object(line)
    if not _is_sound(row):  # Nothing can read the line, so only its bytes matter.
        return name.sub("", line.decode(errors="surrogateescape")).encode(errors="surrogateescape")
    fields = [field for field in ("label", "task", "text") if name.search(row.get(field) or "")]
    if "text" in fields:
        row["text"] = name.sub(ERASED, row["text"])
        return _line(row)
    if not fields:
        return line
    row = _upgraded(row)
    if name.search(row.get("task") or ""):
        row["task"], row["counts"] = None, False
    if "label" in fields:
        row["label"] = None
    return _line(row)


def call_key(row: Any) -> tuple[object, ...]:
    """Equal for a call that ran on and the row of its end."""
    return row["started_at"], row.get("args_hash"), row.get("tool_use_id")


def _merged(call: Row, end: Row) -> Row:
    return {
        **call,
        "label": end.get("label", call.get("label")),
        "task": end.get("task", call.get("task")),
        "background_at": call["finished_at"],
        "finished_at": end["at"],
        "duration_ms": end.get("duration_ms"),
        "outcome": end["outcome"],
        "success": end.get("success"),
        "says_passed": end.get("says_passed", False),
        "exit_code": end.get("exit_code"),
        "counts": end["counts"],
        "repeats": end.get("repeats", False),
    }


def _is_sound(row: dict[str, Any]) -> bool:
    if not _are_sound_types(tuple(row), tuple(map(type, row.values()))):
        return False
    if not row.get("kind") or row.get("outcome") not in OUTCOMES or "background_at" in row:
        return False
    if "counts" in row and not row.get("outcome"):
        return False
    if not 0 <= (row.get("duration_ms") or 0) < LARGEST_NUMBER:
        return False
    if row["kind"] == "note" and not row.get("text"):
        return False
    return all(_is_time(row.get(name)) for name in TIMES.get(row["kind"], ("at",)))


@lru_cache(256)  # A ledger's rows have only a few shapes.
def _are_sound_types(names: tuple[str, ...], types: tuple[type, ...]) -> bool:
    return all(kind in (type(None), TYPES.get(name, kind)) for name, kind in zip(names, types))


def _is_time(value: object) -> bool:
    try:
        return isinstance(value, str) and value.endswith("Z") and 0 <= from_utc(value) < LAST_TIME
    except ValueError:
        return False
