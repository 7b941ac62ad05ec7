"""Splices as a diff that shows no text but ours."""

import re

from .text import Splice, line_number

QUOTED = re.compile(r"""("(?:[^"\\]|\\.)*"|'[^']*')(\s*:)?|(?://|/\*|#).*""")


def hunk(text: str, splices: list[Splice]) -> list[str]:
    """Only the spans that change: the lines around them may hold keys."""
    lines = []
    for start, end, new in sorted(splices):
        for sign, source in ("-", QUOTED.sub(_unless_ours, text[start:end])), ("+", new):
            lines += [sign + line for line in source.splitlines() if line.strip(", \t")]
    first = max(
        splices,
        key=lambda splice: splice.end - splice.start + len(splice.text),
        default=Splice(0, 0),
    )
    line = line_number(text, first.start) + (
        first.text or text[first.start : first.end]
    ).startswith(("\r", "\n"))
    return [f"@@ line {line}", *lines]


def _unless_ours(quoted: re.Match[str]) -> str:
    """Someone may have put a key, or a comment with one, into an entry that we take out."""
    known = quoted[2] or re.search('timeaware|sha256:|hooks.json:|^"command"$', quoted[1] or "")
    return quoted[0] if known else '"..."'
