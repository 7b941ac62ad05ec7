"""What is worth calling the person for. An alert is a change between two readings."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from timeaware.runtime.base.table import printable
from timeaware.runtime.sessions.session_rows import Row
from timeaware.runtime.sessions.session_table import folder_name

LONGEST_MESSAGE = 200


@dataclass(frozen=True)
class Alert:
    kind: str
    message: str  # has no control character, and cannot be taken for a command's option
    session: dict[str, Any] | None = None  # as in `--json`


TEST = Alert("test", "timeaware: this is a test alert")


def between(earlier: list[Row], later: list[Row], after: int | None) -> list[Alert]:
    """The alerts that are new in `later`. A wait must last `after` seconds; None means never."""
    if after is None:
        return []
    standing = dict(_causes(earlier, after))
    return [alert for key, alert in dict(_causes(later, after)).items() if key not in standing]


def _causes(rows: list[Row], after: int) -> Iterator[tuple[tuple[str, ...], Alert]]:
    for row in rows:
        waited = row.waiting_seconds if row.doing in ("approval", "question") else None
        if any(late is not None and late >= after for late in (waited, row.overdue_seconds)):
            yield (row.agent, row.session, row.doing), _alert(row.doing, row.words, row)
        if row.deadline_passed_at:  # A deadline that sessions share gives one alert.
            yield (row.deadline_passed_at,), _alert("deadline", "the deadline has passed", row)


def _alert(kind: str, words: str, row: Row) -> Alert:
    folder = f" in {folder_name(row.folder)}" if row.folder else ""
    terminal = f" ({row.terminal})" if row.terminal else ""
    message = printable(f"{row.agent}{folder}{terminal}: {words}")
    return Alert(kind, message[:LONGEST_MESSAGE], vars(row))
