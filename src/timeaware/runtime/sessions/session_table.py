"""The sessions as a table that fits its screen, with those that need the person first."""

from __future__ import annotations

import os

from ..base import paths, project
from ..base.table import printable, table, width
from ..core import doing_kinds
from . import lookup
from .session_rows import Row

ORDER = list[str](doing_kinds.WORDS)
HEADINGS = ("AGENT", "SESSION", "DOING", "TERMINAL", "FOLDER", "BRANCH")
NARROWEST = {"FOLDER": 10, "DOING": 24}  # the columns that may be cut, in order, and how far

Columns = dict[str, list[str]]


def as_text(rows: list[Row], *, with_ended: bool, cells: int, command: str = "add") -> str:
    """`command` words the hints, as in "add --all", for a table that is shown outside a shell."""
    shown = [row for row in rows if with_ended or row.status != "ended"]
    shown.sort(key=lambda row: ORDER.index(row.doing))
    hidden = len(rows) - len(shown)
    plural, them = ("", "it") if hidden == 1 else ("s", "them")
    more = f"{hidden:,} ended session{plural}: {command} --all to see {them}."
    if not shown:
        none = f"No session in that time: {command} --since 7d to see more."
        return f"No session is open. {more}" if hidden else none
    ids = lookup.shortest_starts([row.session for row in rows])
    lines = [
        (row.agent, ids[row.session], row.words, row.terminal, _short(row.folder), row.branch)
        for row in shown
    ]
    columns = {
        heading: [printable(cell or "-") for cell in column]
        for heading, column in zip(HEADINGS, zip(*lines))
        if any(column)
    }
    _fit(columns, cells)
    return table([list(columns), *zip(*columns.values())]) + (f"\n{more}" if hidden else "")


def folder_name(folder: str) -> str:
    return os.path.basename(folder) or folder


def _short(folder: str | None) -> str | None:
    home = paths.home()
    return f"~{folder[len(home) :]}" if folder and project.is_inside(folder, home) else folder


def _fit(columns: Columns, cells: int) -> None:
    """Shortens or drops the least useful columns until the table fits."""
    if _excess(columns, cells) > 0 and "FOLDER" in columns:
        columns["FOLDER"] = list(map(folder_name, columns["FOLDER"]))
    if _excess(columns, cells) > 0:
        columns.pop("BRANCH", None)
    for heading, narrowest in NARROWEST.items():
        if (excess := _excess(columns, cells)) > 0 and heading in columns:
            room = max(narrowest, max(map(width, columns[heading])) - excess)
            columns[heading] = [_cut(cell, room) for cell in columns[heading]]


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
