"""A unified diff that compares a file's real lines, and prints masked ones in their place."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

CONTEXT = 3
NO_FILE = "/dev/null"
NO_NEWLINE = "\\ No newline at end of file"


@dataclass
class Side:
    """One side of a diff: the real text, and two masked ones with the same number of lines."""

    name: str
    text: str
    when_changed: str
    when_context: str


def unified(old: Side, new: Side) -> list[str]:
    old_lines, new_lines = _lines(old.text), _lines(new.text)
    context, removed = _lines(old.when_context), _lines(old.when_changed)
    added = _lines(new.when_changed)
    diff = [f"--- {old.name}", f"+++ {new.name}"]
    for hunk in SequenceMatcher(None, old_lines, new_lines).get_grouped_opcodes(CONTEXT):
        _, old_first, _, new_first, _ = hunk[0]
        _, _, old_last, _, new_last = hunk[-1]
        diff.append(f"@@ -{_range(old_first, old_last)} +{_range(new_first, new_last)} @@")
        for tag, old_start, old_end, new_start, new_end in hunk:
            if tag == "equal":
                diff += _marked(" ", context[old_start:old_end])
            else:
                diff += _marked("-", removed[old_start:old_end])
                diff += _marked("+", added[new_start:new_end])
    return diff


def _lines(text: str) -> list[str]:
    """The lines with their endings. As in `patch`, only a line feed ends a line."""
    *whole, rest = text.split("\n")
    lines = [f"{line}\n" for line in whole]
    return [*lines, rest] if rest else lines


def _marked(sign: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield sign + line.removesuffix("\n")
        if not line.endswith("\n"):
            yield NO_NEWLINE


def _range(start: int, end: int) -> str:
    # An empty range is named for the line before it.
    return f"{start + 1},{end - start}" if end > start else f"{start},0"
