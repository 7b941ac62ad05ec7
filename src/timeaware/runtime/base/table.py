"""Plain text for people."""

from __future__ import annotations

from collections.abc import Iterable, Sequence


def printable(text: str) -> str:
    """Outside text stays text: control characters are spelt out, not sent to the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def table(rows: Iterable[Sequence[object]]) -> str:
    cells = [[printable("-" if cell is None else str(cell)) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells)]
    return "\n".join("  ".join(map(_padded, row, widths)).rstrip() for row in cells)


def width(text: str) -> int:
    """The text's width in a terminal's cells."""
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def _padded(text: str, cells: int) -> str:
    return text + " " * (cells - width(text))
