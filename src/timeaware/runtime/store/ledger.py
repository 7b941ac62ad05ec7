"""The ledger's rows: written by the hook, read back by queries."""

from __future__ import annotations

import json
import os

from ..base import files
from ..base.clock import from_utc, utc
from ..base.errors import TimeawareError, TooNew
from ..base.values import is_newer
from ..core.event import Call, Event
from .sessions import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any, Literal, TypedDict

    class Row(TypedDict, total=False):
        """A row of any kind. docs/formats.md says which fields each has."""

        v: int
        kind: Literal["call", "prompt", "note", "turn_end", "compaction"]
        agent: str
        session: str
        subagent: str | None
        at: str
        human: bool
        text: str
        tool_use_id: str | None
        tool: str
        label: str | None
        args_hash: str
        started_at: str
        finished_at: str
        duration_ms: int | None
        success: bool | None
        exit_code: int | None


VERSION = 1
TEXTS = "kind agent session subagent tool_use_id tool label args_hash text"
TYPES = {
    **dict.fromkeys(TEXTS.split(), str),
    **{"duration_ms": int, "exit_code": int, "success": bool, "human": bool},
}
LARGEST_NUMBER = 2**53


def rows(event: Event, now: float, note: str) -> list[Row]:
    found: list[Row] = []
    if call := event.finished_call:
        found.append(_call_row(event, call, now))
    elif event.kind == "prompt":
        found.append({"kind": "prompt", "at": utc(event.began(now)), "human": event.human})
    elif event.kind == "turn_end" or event.kind == "compaction":
        found.append({"kind": event.kind, "at": utc(now)})
    if note:
        found.append({"kind": "note", "at": utc(now), "text": note})
    whose: Row = {
        "agent": event.agent,
        "session": event.session[:200],
        "subagent": event.subagent or None,
    }
    return [{"v": VERSION, **row, **whose} for row in found]


def _call_row(event: Event, call: Call, now: float) -> Row:
    return {
        "kind": "call",
        "tool_use_id": event.id[:200] or None,
        "tool": call.tool,
        "label": call.label,
        "args_hash": call.args_hash,
        "started_at": utc(event.began(now)),
        "finished_at": utc(now),
        "duration_ms": None if call.duration is None else round(call.duration * 1000),
        "success": call.success,
        "exit_code": call.exit_code,
    }


def append(session: Session, new_rows: list[Row]) -> None:
    if new_rows:
        lines = "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in new_rows)
        files.append(session.ledger_file, lines.encode())


def existing_files(session: Session) -> list[str]:
    """Oldest first: a session resumed after compression has both."""
    return [path for path in (session.compressed_file, session.ledger_file) if os.path.exists(path)]


def read(session: Session) -> Iterator[Row]:
    """Only sound rows, so that nothing after this need check one."""
    import gzip
    import zlib

    for path in existing_files(session):
        try:
            with files.open_to_read(path) as file:
                for row in whole_rows(
                    gzip.GzipFile(fileobj=file) if path.endswith(".gz") else file
                ):
                    if is_newer(row, VERSION):
                        raise TooNew(path)
                    if _is_sound(row):
                        yield row
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise TimeawareError("is damaged", "Delete it to read the newer rows.", path) from None


def whole_rows(lines: Iterable[bytes]) -> Iterator[Any]:
    for line in lines:
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            continue  # Torn by a crash or a full disk.
        if isinstance(row, dict):
            yield row


def _is_sound(row: dict[str, Any]) -> bool:
    for name, value in row.items():
        if value is not None and type(value) is not TYPES.get(name, type(value)):
            return False
    if not 0 <= (row.get("duration_ms") or 0) < LARGEST_NUMBER:
        return False
    if row.get("kind") == "note" and not row.get("text"):
        return False
    times = ("started_at", "finished_at") if row.get("kind") == "call" else ("at",)
    return all(_is_time(row.get(name)) for name in times)


def _is_time(value: object) -> bool:
    try:
        return isinstance(value, str) and value.endswith("Z") and 0 <= from_utc(value) < 2**35
    except ValueError:
        return False
