"""Colour and wrapping. Plain in a pipe or with NO_COLOR."""

import os
import re
import shutil
import sys
import textwrap
from pathlib import Path

from timeaware.runtime.commands.table import printable

CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33}


def at_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def paint(text: str, colour: str) -> str:
    old_console = sys.platform == "win32" and "WT_SESSION" not in os.environ  # It prints the codes.
    plain = old_console or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    if plain or not colour or not sys.stdout.isatty():
        return text
    return f"\x1b[{CODES[colour]}m{text}\x1b[0m"


def width() -> int:
    return max(40, min(shutil.get_terminal_size().columns, 100))


def wrap(text: str, first: str = "") -> str:
    """Paths and commands are never split, so they can be copied."""
    return textwrap.fill(
        printable(tilde(text)),
        width(),
        initial_indent=first,
        subsequent_indent=" " * len(first),
        break_long_words=False,
        break_on_hyphens=False,
    )


def tilde(text: object) -> str:
    """With the home folder shortened wherever it starts a path."""
    return re.sub(rf"(?<!\S){re.escape(str(Path.home()))}(?=[/\\]|$)", "~", str(text))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
