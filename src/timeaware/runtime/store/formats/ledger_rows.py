"""The rows of a ledger: their fields, their checks, and the upgrade of earlier releases' rows."""

from __future__ import annotations

import re
from functools import lru_cache

from ...base.clock import from_utc
from ...base.values import json_bytes, json_object
from ...core.event import NOT_FOUND

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal, TypedDict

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
ERASED = "[erased]"  # in place of a name in a note


def ended_at(row: Row) -> str:
    return row["finished_at"] if row["kind"] == "call" else row["at"]


def as_line(row: Row) -> bytes:
    return as_lines([row])


def as_lines(rows: list[Row]) -> bytes:
    """One list is encoded quicker than its rows. No text holds the seam: its quotes are escaped."""
    listed = json_bytes([{"v": VERSION, **row} for row in rows])
    return listed[1:-1].replace(b'},{"v":', b'}\n{"v":') + b"\n" if rows else b""


def upgraded(row: Row) -> Row:
    if row["kind"] not in ("call", "call_end") or "counts" in row:
        return row
    if not row.get("outcome"):  # Version 0.1 had only `success`.
        success = row.get("success")
        row["outcome"] = "unknown" if success is None else "ok" if success else "failed"
    if row["kind"] == "call" and "task" not in row:
        # Version 0.1 did not tell a part from the whole, so only equal arguments are alike.
        row["task"], row["part"] = row.get("label"), row.get("args_hash")
    if was_not_found(row):
        return without_names(row)
    is_timed = row.get("duration_ms") is not None
    row["counts"] = is_timed and row["outcome"] in ("ok", "failed", "unknown")
    return row


def was_not_found(row: Any) -> bool:
    is_earlier = row.get("kind") in ("call", "call_end") and "counts" not in row
    return is_earlier and row.get("exit_code") in NOT_FOUND and is_sound(row)


def without_names(row: Row) -> Row:
    outcome = row.get("outcome") or "failed"
    return {**row, "label": None, "task": None, "part": None, "outcome": outcome, "counts": False}


def with_name_erased(line: bytes, name: re.Pattern[str]) -> bytes:
    row: Any = json_object(line)
    if not is_sound(row):  # Nothing can read the line, so only its bytes matter.
        return name.sub("", line.decode(errors="surrogateescape")).encode(errors="surrogateescape")
    fields = [field for field in ("label", "task", "text") if name.search(row.get(field) or "")]
    if "text" in fields:
        row["text"] = name.sub(ERASED, row["text"])
        return as_line(row)
    if not fields:
        return line
    row = upgraded(row)
    if name.search(row.get("task") or ""):
        row["task"], row["counts"] = None, False
    if "label" in fields:
        row["label"] = None
    return as_line(row)


def call_key(row: Any) -> tuple[object, ...]:
    """Equal for a call that ran on and the row of its end."""
    return row["started_at"], row.get("args_hash"), row.get("tool_use_id")


def merged_with_end(call: Row, end: Row) -> Row:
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


def is_sound(row: dict[str, Any]) -> bool:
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
    return all(map(_is_time, map(row.get, TIMES.get(row["kind"], ("at",)))))


@lru_cache(256)  # A ledger's rows have only a few shapes.
def _are_sound_types(names: tuple[str, ...], types: tuple[type, ...]) -> bool:
    return all(kind in (type(None), TYPES.get(name, kind)) for name, kind in zip(names, types))


def _is_time(value: object) -> bool:
    try:
        return isinstance(value, str) and value.endswith("Z") and 0 <= from_utc(value) < LAST_TIME
    except ValueError:
        return False
