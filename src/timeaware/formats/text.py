"""Splices, and the line handling that every syntax shares."""

import re
from typing import NamedTuple

from timeaware.runtime.base.errors import TimeawareError

KeyPath = tuple[str | int, ...]
DEEPEST = 200


class Span(NamedTuple):
    start: int
    end: int


class Splice(NamedTuple):
    start: int
    end: int
    text: str = ""


def spliced(text: str, splices: list[Splice]) -> str:
    pieces, done = [], 0
    for splice in sorted(splices, key=lambda splice: splice.start):
        pieces += [text[done : splice.start], splice.text]
        done = splice.end
    return "".join(pieces) + text[done:]


def newline(text: str) -> str:
    first = text.find("\n")
    return "\r\n" if first > 0 and text[first - 1] == "\r" else "\n"


def line_number(text: str, index: int) -> int:
    return text.count("\n", 0, index) + 1


def line_start(text: str, index: int) -> int:
    return text.rfind("\n", 0, index) + 1


def next_line(text: str, index: int) -> int:
    line_break = text.find("\n", index)
    return len(text) if line_break < 0 else line_break + 1


def before_line_break(text: str, index: int) -> int:
    """Steps back over the line break that ends at `index`, if one does."""
    for ending in "\r\n", "\n":
        if text.endswith(ending, 0, index):
            return index - len(ending)
    return index


def indent_at(text: str, index: int) -> str:
    line = text[line_start(text, index) : index]
    return line[: len(line) - len(line.lstrip(" \t"))]


def insert_lines(text: str, at: int, lines: list[str]) -> list[Splice]:
    """Inserts lines. A missing final newline stays missing, so `remove_lines` is the inverse."""
    ending = newline(text)
    if at == len(text) and text and not text.endswith("\n"):
        return [Splice(at, at, ending + ending.join(lines))]
    return [Splice(at, at, ending.join(lines) + ending)]


def remove_lines(text: str, start: int, end: int, *, with_blank_line: bool = False) -> Splice:
    """Remove the lines around a span, but keep a comment that someone put after it."""
    after = next_line(text, end)
    rest = text[end:after].lstrip()
    if rest:
        return Splice(start, after - len(rest))
    start = line_start(text, start)
    previous = line_start(text, max(0, start - 1))
    if with_blank_line and text[previous:start] in ("\n", "\r\n"):
        start = previous
    if not text.endswith("\n", 0, after):
        start = before_line_break(text, start)
    return Splice(start, after)


def dotted(path: KeyPath) -> str:
    return ".".join(map(str, path)) or "the top level"


def invalid(syntax: str, line: int | str, reason: str) -> TimeawareError:
    # A parser's message may quote the file, and the file may hold keys.
    reason = re.sub(r"""\s*(['"])(?:(?!\1).){3,}\1""", "", reason)
    return TimeawareError(
        f"line {line} is not valid {syntax} ({reason})", "Correct it and run this again."
    )


def refuse_bare_cr(text: str) -> None:
    if re.search(r"\r(?!\n)", text):
        raise TimeawareError(
            "has lines that end in a bare CR", "Save it with LF or CRLF line endings."
        )


def too_deep() -> TimeawareError:
    return TimeawareError(f"is nested more than {DEEPEST} deep", "Flatten it and run this again.")


def duplicate(text: str, index: int, path: KeyPath) -> TimeawareError:
    problem = f"line {line_number(text, index)} is a duplicate of the key {dotted(path)}"
    return TimeawareError(problem, "Merge the two and run this again.")
