"""Splices as a diff that shows no text but ours."""

import re

from .text import Splice, line_number

QUOTED = re.compile(r"""("(?:[^"\\]|\\.)*"|'[^']*')(\s*:)?|(?://|/\*|#).*""")


def hunk(text: str, splices: list[Splice]) -> list[str]:
    """Only the spans that change: the lines around them may hold keys."""
    lines: list[str] = []
    for start, end, new in sorted(splices):
        old = QUOTED.sub(_unless_ours, text[start:end])
        changed = [f"-{line}" for line in _lines(old)] + [f"+{line}" for line in _lines(new)]
        if changed and not lines:
            on_next_line = (old or new).startswith(("\r", "\n"))
            lines.append(f"@@ line {line_number(text, start) + on_next_line}")
        lines += changed
    return lines


def _lines(source: str) -> list[str]:
    return [line for line in source.splitlines() if line.strip(", \t")]


def _unless_ours(quoted: re.Match[str]) -> str:
    """Someone may have put a key, or a comment with one, into an entry that we take out."""
    known = quoted[2] or re.search('timeaware|sha256:|hooks.json:|^"command"$', quoted[1] or "")
    return quoted[0] if known else '"..."'
