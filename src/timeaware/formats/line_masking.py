"""The diff before a restore. The file may be broken, so it is masked a line at a time."""

import re

from . import diff

# Brackets, then perhaps a name. A digit makes it too like a token to show.
SHOWN = re.compile(
    r"""[\s\[\]{},-]*(?:["']?[A-Za-z_][A-Za-z_.-]{0,40}["']?(?:\s*:(?=[\s"\[{]|$)|\s+=))?[\s\[\]{},]*"""
)


def between(name: str, before: bytes | None, after: bytes) -> list[str]:
    old = _side(diff.NO_FILE if before is None else name, before or b"")
    return diff.unified(old, _side(name, after))


def _side(name: str, content: bytes) -> diff.Side:
    text = content.decode(errors="replace")
    masked = "\n".join(map(_masked, text.split("\n")))
    return diff.Side(name, text, masked, masked)


def _masked(line: str) -> str:
    shown = SHOWN.match(line)
    start = shown[0] if shown else ""
    return line if start == line else f"{start}..."
