"""The sessions as a table that fits its screen, with those that need the person first."""

from __future__ import annotations

from ..base import paths, project
from ..base.durations import brief
from ..base.table import printable, table, width
from ..core import doing_kinds
from . import lookup, naming
from .session_rows import Row

ORDER = list[str](doing_kinds.WORDS)
# The columns that may be cut, in order, and how far.
NARROWEST = {"FOLDER": 10, "NAME": 14, "DOING": 24}

Columns = dict[str, list[str]]


def as_text(
    rows: list[Row], *, with_ended: bool, cells: int, command: str = "add", with_keys: bool = False
) -> str:
    """`command` words the hints, as in "add --all", for a table that is shown outside a shell."""
    shown = _in_order([row for row in rows if with_ended or row.status != "ended"])
    hidden = len(rows) - len(shown)
    plural, them = ("", "it") if hidden == 1 else ("s", "them")
    more = f"{hidden:,} ended session{plural}: {command} --all to see {them}."
    if not shown:
        none = f"No session in that time: {command} --since 7d to see more."
        return f"No session is open. {more}" if hidden else none
    ids = lookup.shortest_starts([row.session for row in rows])
    keys = {f"tmux {pane}": key for key, pane in panes_by_key(rows).items() if with_keys}
    lines = [_cells(row, keys.get(row.terminal or ""), ids[row.session]) for row in shown]
    columns = {
        heading: [printable(line[heading] or "-") for line in lines]
        for heading in lines[0]
        if any(line[heading] for line in lines)
    }
    _fit(columns, cells)
    return table([list(columns), *zip(*columns.values())]) + (f"\n{more}" if hidden else "")


def panes_by_key(rows: list[Row]) -> dict[str, str]:
    """A digit for each of the table's first tmux panes."""
    terminals = dict.fromkeys(row.terminal or "" for row in _in_order(rows))
    return dict(zip("123456789", (each[5:] for each in terminals if each.startswith("tmux "))))


def _in_order(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: ORDER.index(row.doing))


def _cells(row: Row, key: str | None, short_id: str) -> dict[str, str | None]:
    left = row.deadline_seconds
    deadline = left is not None and (f"{brief(left)} left" if left > 0 else f"{brief(-left)} past")
    return {
        "KEY": key,
        "AGENT": row.agent,
        "SESSION": short_id,
        "NAME": row.name,
        "DOING": row.words,
        "DEADLINE": deadline or None,
        "TERMINAL": row.terminal,
        "FOLDER": _short(row.folder),
        "BRANCH": row.branch,
    }


def _short(folder: str | None) -> str | None:
    home = paths.home()
    return f"~{folder[len(home) :]}" if folder and project.is_inside(folder, home) else folder


def _fit(columns: Columns, cells: int) -> None:
    """Shortens or drops the least useful columns until the table fits."""
    if _excess(columns, cells) > 0 and "FOLDER" in columns:
        columns["FOLDER"] = list(map(naming.folder_name, columns["FOLDER"]))
    if _excess(columns, cells) > 0:
        columns.pop("BRANCH", None)
    for heading, narrowest in NARROWEST.items():
        if (excess := _excess(columns, cells)) > 0 and heading in columns:
            room = max(narrowest, max(map(width, columns[heading])) - excess)
            columns[heading] = [_cut(cell, room) for cell in columns[heading]]
    if _excess(columns, cells) > 0 and ("NAME" in columns or "DEADLINE" in columns):
        columns.pop("SESSION")


def _excess(columns: Columns, cells: int) -> int:
    widths = [max(map(width, [heading, *column])) for heading, column in columns.items()]
    return sum(widths) + 2 * (len(widths) - 1) - cells


def _cut(text: str, room: int) -> str:
    """Shortens text in the middle, since a task's times come after its name."""
    if width(text) <= room:
        return text
    start, end = text[: room // 2], text[-((room - 1) // 2) :]
    while width(start + end) > room - 2:
        start, end = (start[:-1], end) if width(start) > width(end) else (start, end[1:])
    return f"{start}..{end}"
