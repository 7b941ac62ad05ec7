"""Reads a session's ledger. Only sound rows come out, so that nothing after this need check one."""

from __future__ import annotations

import gzip
import json
import os
import zlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from ..base import files
from ..base.clock import from_utc
from ..base.errors import TimeawareError, TooNew
from ..base.values import is_newer
from .recording import VERSION
from .sessions import Session

if TYPE_CHECKING:
    from ..core.event import Outcome
    from .recording import Row

TEXTS = "kind agent session subagent tool_use_id tool label task part args_hash outcome ending text"
TYPES = {
    **dict.fromkeys(TEXTS.split(), str),
    **dict.fromkeys(("duration_ms", "exit_code"), int),
    **dict.fromkeys(("success", "human", "exact"), bool),
}
TIMES = {
    "call": ("started_at", "finished_at"),
    "call_end": ("started_at", "at"),
    "wait": ("started_at", "at"),
}
OUTCOMES = (None, "ok", "failed", "timed-out", "interrupted", "running", "unknown")
LARGEST_NUMBER = 2**53


def existing_files(session: Session) -> list[str]:
    """Oldest first: a session resumed after compression has both."""
    return [path for path in (session.compressed_file, session.ledger_file) if os.path.exists(path)]


def read(session: Session) -> Iterator[Row]:
    """A call that ran on comes once, in its own place, with its real duration and result."""
    ends = {_key(row): row for row in _rows(session, b'"call_end"') if row["kind"] == "call_end"}
    for row in _rows(session, b""):
        if row["kind"] == "call" and row.get("outcome") == "running" and _key(row) in ends:
            yield _merged(row, ends[_key(row)])
        elif row["kind"] != "call_end":
            yield row


def notes(session: Session) -> Iterator[str]:
    return (row["text"] for row in _rows(session, b'"note"') if row["kind"] == "note")


def outcome_of(call: Row) -> Outcome:
    """Rows of the first release have only `success`."""
    if outcome := call.get("outcome"):
        return outcome
    if call.get("success") is None:
        return "unknown"
    return "ok" if call["success"] else "failed"


def whole_rows(lines: Iterable[bytes]) -> Iterator[Any]:
    for line in lines:
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            continue  # Torn by a crash or a full disk.
        if isinstance(row, dict):
            yield row


def _rows(session: Session, holding: bytes) -> Iterator[Row]:
    for path in existing_files(session):
        try:
            with files.open_to_read(path) as file:
                lines = gzip.GzipFile(fileobj=file) if path.endswith(".gz") else file
                for row in whole_rows(line for line in lines if holding in line):
                    if is_newer(row, VERSION):
                        raise TooNew(path)
                    if _is_sound(row):
                        yield row
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise TimeawareError("is damaged", "Delete it to read the newer rows.", path) from None


def _key(row: Row) -> tuple[object, ...]:
    return row["started_at"], row.get("args_hash"), row.get("tool_use_id")


def _merged(call: Row, end: Row) -> Row:
    return {
        **call,
        "background_at": call["finished_at"],
        "finished_at": end["at"],
        "duration_ms": end.get("duration_ms"),
        "outcome": outcome_of(end),
        "success": end.get("success"),
        "exit_code": end.get("exit_code"),
    }


def _is_sound(row: dict[str, Any]) -> bool:
    for name, value in row.items():
        if value is not None and type(value) is not TYPES.get(name, type(value)):
            return False
    if not row.get("kind") or row.get("outcome") not in OUTCOMES or "background_at" in row:
        return False
    if not 0 <= (row.get("duration_ms") or 0) < LARGEST_NUMBER:
        return False
    if row["kind"] == "note" and not row.get("text"):
        return False
    return all(_is_time(row.get(name)) for name in TIMES.get(row["kind"], ("at",)))


def _is_time(value: object) -> bool:
    try:
        return isinstance(value, str) and value.endswith("Z") and 0 <= from_utc(value) < 2**35
    except ValueError:
        return False
