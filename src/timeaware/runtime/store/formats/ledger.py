"""A session's ledger as it is stored: JSON Lines, with the older rows compressed.

Only valid rows, upgraded to today's form, are returned, so callers need not check them.
"""

from __future__ import annotations

import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from ...base import files
from ...base.clock import from_utc, utc
from ...base.errors import TimeawareError, TooNew
from ...base.values import is_newer, json_object, members
from ...core.event import NOT_FOUND
from . import ledger_rows
from .key import Key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

    from .ledger_rows import Row


END_TIME = rb'"(?:finished_)?at": ?"([^"]*)"'
PLAIN_HASH = rb'("(?:args_hash|part)": ?")([0-9a-f]{12})(?![0-9a-f])'
LINES_AT_ONCE = 100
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
            files.append(self.file, ledger_rows.as_lines(rows))

    def read(self, since: float = 0, until: float = ledger_rows.LAST_TIME) -> Iterator[Row]:
        """Yields the rows. A background call is merged with its end, and keeps its own place."""
        earliest, latest = utc(max(0, since)), utc(min(until, ledger_rows.LAST_TIME))
        ends = self._rows(line for line in self._lines() if b'"call_end"' in line)
        end_of = {ledger_rows.call_key(end): end for end in ends if end["kind"] == "call_end"}
        lines = _lines_between(earliest, latest, self._lines()) if since else self._lines()
        for row in self._rows(lines):
            if (
                row.get("outcome") == "running"
                and row["kind"] == "call"
                and ledger_rows.call_key(row) in end_of
            ):
                row = ledger_rows.merged_with_end(row, end_of[ledger_rows.call_key(row)])
            if row["kind"] != "call_end" and earliest <= ledger_rows.ended_at(row) <= latest:
                yield row

    def notes(self) -> Iterator[str]:
        rows = self._rows(line for line in self._lines() if b'"note"' in line)
        return (row["text"] for row in rows if row["kind"] == "note")

    def last_time(self) -> float:
        return max(
            (from_utc(ledger_rows.ended_at(row)) for row in self._rows(self._lines())), default=0
        )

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

        new = ledger_rows.as_lines(sorted(rows, key=ledger_rows.ended_at)).splitlines(keepends=True)

        def with_new_rows(lines: Iterator[bytes]) -> Iterable[bytes]:
            return merge((line.rstrip(b"\n") + b"\n" for line in lines), new, key=_end_time)

        self._rewrite(with_new_rows)

    def erase(self, name: re.Pattern[str]) -> int:
        """Blanks a name, and returns the number of rows that held it."""
        self.last_time()  # This refuses a ledger of a later release.
        count = sum(ledger_rows.with_name_erased(line, name) != line for line in self._lines())
        if count:
            self._rewrite(
                lambda lines: (ledger_rows.with_name_erased(line, name) for line in lines)
            )
        return count

    def migrate(self) -> set[str]:
        """Keys the plain hashes of earlier releases, and drops the names that they should not have
        kept. Returns the tasks among those names.
        """
        unfound, tasks = self._calls_not_found(), set()

        def migrated(line: bytes) -> bytes:
            row: Any = json_object(line) if unfound else {}
            if (
                row.get("kind") == "call"
                and ledger_rows.is_sound(row)
                and ledger_rows.call_key(row) in unfound
            ):
                tasks.add(row.get("task") or "")
                line = ledger_rows.as_line(ledger_rows.without_names(row))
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
        return {
            ledger_rows.call_key(row)
            for row in map(json_object, suspects)
            if ledger_rows.was_not_found(row)
        }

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
        else:  # Waiting for the disk guards the old rows, and a new ledger has none.
            files.replace(self.file, content, careful=size > 0)

    def _plain_size(self) -> int:
        return os.path.getsize(self.file) if os.path.exists(self.file) else 0

    def _rows(self, lines: Iterable[bytes]) -> Iterator[Row]:
        for row in _objects(iter(lines)):
            if is_newer(row, ledger_rows.VERSION):
                raise TooNew(self.existing_files()[-1])
            if ledger_rows.is_sound(row):
                for field in "args_hash", "part":
                    if row.get(field):
                        row[field] = self._key.keyed(row[field])
                yield ledger_rows.upgraded(row)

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


def _objects(lines: Iterator[bytes]) -> Iterator[Any]:
    """Each line's object, which is empty if a crash or a full disk tore the line."""
    while some := list(islice(lines, LINES_AT_ONCE)):
        # One list is parsed in half the time of its lines.
        listed = json_object(b'{"rows":[%s]}' % b",".join(some)).get("rows", ())
        yield from map(members, listed) if len(listed) == len(some) else map(json_object, some)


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


def _end_time(line: bytes) -> bytes:
    """A torn line has none, and so stays where it is when others are merged in."""
    found = re.search(END_TIME, line)
    return found[1] if found else b""
