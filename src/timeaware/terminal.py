"""Colour, wrapping and tables. Plain in a pipe or with NO_COLOR.

rich colours text and measures columns. It is imported late, so that `--json` never pays for it.
"""

import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from timeaware import resources
from timeaware.runtime.base import advice
from timeaware.runtime.base.table import printable

if TYPE_CHECKING:
    from rich.console import Console

NARROWEST_COLUMN = 34
# Stands in for a space where no line may break. `printable` keeps it out of anyone's text.
GLUE = "\ue000"
TO_COPY = r"""(?x)
      `[^`]+`
    | (?<=:[ ])(?:PROGRAM|sudo|AGENTS)[ ].*?(?=\.[ ]|$)  # a command, up to its sentence's end
    | (?:(?:PROGRAM)[ ])?(?:setup[ ])?--[a-z-]+(?:[ ](?:user|project|system|[A-Z]+)\b)?
    | (?<!\S)(?:~|[A-Za-z]:)?[/\\]\S*  # a path, and the rest of it past
      (?:(?<![:,])(?:[ ][^\s/\\]+){0,3}[ ][^\s/\\~]+[/\\]\S*)*  # a folder's name with spaces
"""


class Row(NamedTuple):
    """A table row: short (text, style) cells, then text whose later lines are never wrapped."""

    cells: Sequence[tuple[str, str]]
    text: str = ""
    style: str = ""


def at_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def width() -> int:
    return max(40, min(shutil.get_terminal_size().columns, 100))


def paint(text: str, style: str) -> str:
    if not style or not sys.stdout.isatty():
        return text
    console = _console()
    if console.no_color or console.legacy_windows or not console.color_system:
        return text
    return console.get_style(style).render(text)


def wrap(text: str, first: str = "") -> str:
    """Wraps text after the prefix `first`, and indents later lines to match."""
    lines = _lines(text, width() - len(first))
    return (first + ("\n" + " " * len(first)).join(lines)).rstrip()


def table(rows: Sequence[Row], indent: str = "") -> str:
    """Aligned cells with each row's text beside them, or under them where there is no room."""
    heads, taken = _aligned([row.cells for row in rows])
    is_beside = width() - len(indent) - taken >= NARROWEST_COLUMN
    margin = indent + " " * (taken if is_beside else 2)
    lines = []
    for head, row in zip(heads, rows, strict=True):
        prose, *to_copy = row.text.split("\n")
        body = [paint(line, row.style) for line in _lines(prose, width() - len(margin)) if line]
        lines.append(indent + head + (body.pop(0) if body and is_beside else ""))
        lines += [margin + line for line in body]
        lines += [f"    {printable(line)}" for line in to_copy]
    return "\n".join(line.rstrip() for line in lines if line.strip())


def columns(rows: Iterable[Sequence[object]]) -> str:
    """Plain cells that line up, wide characters included. None is shown as a dash."""
    cells = [[("-" if cell is None else str(cell), "") for cell in row] for row in rows]
    return "\n".join(line.rstrip() for line in _aligned(cells)[0])


def indented(lines: str) -> str:
    return "\n".join(f"  {line}" for line in lines.split("\n"))


def tilde(text: object) -> str:
    """The text with `~` for the home folder wherever that starts a path."""
    if os.sep not in str(text):  # Finding the home folder costs more than wrapping a line.
        return str(text)
    return re.sub(rf"(?<!\S){re.escape(str(Path.home()))}(?=[/\\]|$)", "~", str(text))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@cache
def _console() -> "Console":
    from rich.console import Console

    return Console()


@cache
def _to_copy() -> re.Pattern[str]:
    pattern = TO_COPY.replace("AGENTS", "|".join(resources.agent_ids()))
    return re.compile(pattern.replace("PROGRAM", f"{advice.NAME}|{re.escape(advice.program())}"))


def _lines(text: str, room: int) -> list[str]:
    """Wraps text into lines. A path or a command is never split, even if it is too long."""
    shown = printable(advice.runnable(tilde(text)))
    if len(shown) <= room:  # A timeline has many thousands of such lines.
        return [shown.rstrip()]
    glued = _to_copy().sub(lambda found: found[0].replace(" ", GLUE), shown)
    lines = textwrap.wrap(glued, room, break_long_words=False, break_on_hyphens=False)
    return [line.replace(GLUE, " ") for line in lines]


def _aligned(rows: Sequence[Sequence[tuple[str, str]]]) -> tuple[list[str], int]:
    """One painted line for each row, and the width that they all have."""
    from rich.cells import cell_len

    most = max(map(len, rows), default=0)
    filled = ([*row, *[("", "")] * (most - len(row))] for row in rows)
    cells = [[(printable(text), style) for text, style in row] for row in filled]
    by_column = zip(*cells, strict=True)
    widths = [max(cell_len(text) for text, _ in column) + 2 for column in by_column]
    lines = [
        "".join(
            paint(text, style) + " " * (room - cell_len(text))
            for (text, style), room in zip(row, widths, strict=True)
        )
        for row in cells
    ]
    return lines, sum(widths)
