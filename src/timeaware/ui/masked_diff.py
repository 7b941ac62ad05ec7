"""A diff of whole configs that shows names and structure but no values, which may be keys."""

import re
from difflib import SequenceMatcher

# Brackets, then perhaps a name. A digit makes it too like a token to show.
SHOWN = re.compile(
    r"""[\s\[\]{},-]*(?:["']?[A-Za-z_][A-Za-z_.-]{0,40}["']?(?:\s*:(?=[\s"\[{]|$)|\s+=))?[\s\[\]{},]*"""
)
MOST_COMPARED = 2000


def between(before: bytes, after: bytes) -> list[str]:
    old, new = (content.decode("utf-8-sig", "replace").splitlines() for content in (before, after))
    same = next(
        (i for i, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]),
        min(len(old), len(new)),
    )
    while len(old) > same < len(new) and old[-1] == new[-1]:
        del old[-1], new[-1]
    old, new = old[same:], new[same:]
    if len(old) + len(new) > MOST_COMPARED:
        return [f"@@ line {same + 1}: {len(old)} lines become {len(new)}"]
    lines = []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            lines.append(f"@@ line {same + start + 1}")
            lines += ["-" + _masked(line) for line in old[start:end]]
            lines += ["+" + _masked(line) for line in new[new_start:new_end]]
    return lines or ["@@ only line endings or the byte order mark differ"]


def _masked(line: str) -> str:
    shown = SHOWN.match(line)
    return line if shown and shown[0] == line else (shown[0] if shown else "") + "..."
