"""Colour, wrapping and tables, drawn by rich. Plain in a pipe or with NO_COLOR.

rich is imported late, so that `--json` never pays for it. It is never given markup.
"""

import re
import shutil
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from timeaware import resources
from timeaware.runtime.commands.table import printable

if TYPE_CHECKING:
    from rich.console import Console

NARROWEST_COLUMN = 34
# Stands in for a space where no line may break. `printable` keeps it out of anyone's text.
GLUE = "\ue000"
TO_COPY = r"""(?x)
      `[^`]+`
    | (?<=:[ ])(?:timeaware|sudo|AGENTS)[ ].*?(?=\.[ ]|$)  # a command, up to its sentence's end
    | (?:timeaware[ ])?(?:setup[ ])?--[a-z-]+(?:[ ](?:user|project|system|[A-Z]+)\b)?
    | (?<!\S)(?:~|[A-Za-z]:)?[/\\]\S*  # a path, and the rest of it past
      (?:(?<![:,])(?:[ ][^\s/\\]+){0,3}[ ][^\s/\\~]+[/\\]\S*)*  # a folder's name with spaces
"""


class Row(NamedTuple):
    """Short cells, each with its style, and then text whose further lines are to be copied."""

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
    """Later lines are indented as far as `first` reaches."""
    lines = _lines(text, width() - len(first))
    return (first + ("\n" + " " * len(first)).join(lines)).rstrip()


def table(rows: Sequence[Row], indent: str = "") -> str:
    """Where little room is left beside the cells, each row's text goes under them."""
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


def tilde(text: object) -> str:
    """With the home folder shortened wherever it starts a path."""
    return re.sub(rf"(?<!\S){re.escape(str(Path.home()))}(?=[/\\]|$)", "~", str(text))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@cache
def _console() -> "Console":
    from rich.console import Console

    # It lays text out and prints nothing, so it is wide enough never to cut a cell.
    return Console(width=1000)


@cache
def _to_copy() -> re.Pattern[str]:
    return re.compile(TO_COPY.replace("AGENTS", "|".join(resources.agent_ids())))


def _lines(text: str, room: int) -> list[str]:
    """A path or a command is never split, even if it is longer than the line."""
    from rich.cells import cell_len
    from rich.text import Text

    text = printable(tilde(text))
    if cell_len(text) <= room:
        return [text]
    glued = _to_copy().sub(lambda found: found[0].replace(" ", GLUE), text)
    # rich would cut a word that is too long, so a whole line's worth of glue holds its place.
    too_long = [word for word in glued.split(" ") if cell_len(word) > room]
    held = " ".join(GLUE * room if word in too_long else word for word in glued.split(" "))
    lines = [line.plain.strip(" ") for line in Text(held).wrap(_console(), room)]
    whole = [too_long.pop(0) if line == GLUE * room else line for line in lines]
    return [line.replace(GLUE, " ") for line in whole]


def _aligned(rows: Sequence[Sequence[tuple[str, str]]]) -> tuple[list[str], int]:
    """One painted line for each row, and the width that they all have."""
    from rich.table import Table
    from rich.text import Text

    grid = Table.grid(padding=(0, 2, 0, 0), pad_edge=True)
    for cells in rows:
        grid.add_row(*(Text.assemble((printable(text), style)) for text, style in cells))
    lines = _console().render_lines(grid, pad=False)
    painted = ["".join(_painted(part.text, part.style) for part in line) for line in lines]
    return painted, sum(part.cell_length for part in lines[0])


def _painted(text: str, style: object) -> str:
    return paint(text, str(style)) if style else text
