"""Comma-separated members between brackets: JSON, YAML's flow style and TOML's inline tables."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from .text import Span, Splice, before_line_break, indent_at, line_start, newline

BREAKS = "\r\n\u2028\u2029"
BRACKET = r"(?P<open>[\[{])|(?P<close>[\]}])"
SPACES = rf"(?:[^\S{BREAKS}]|\ufeff)*"


class Member(NamedTuple):
    start: int
    key_end: int
    value_start: int
    end: int
    comma: int | None


class Lexicon:
    """Enough of a syntax to find members, in text that is already known to be valid."""

    def __init__(self, string: str, comment: str, separator: str) -> None:
        self._string, self.comment, self._separator = string, comment, separator

    # The patterns are compiled late, since a run that only reads needs neither.
    @cached_property
    def _coarse(self) -> re.Pattern[str]:
        return re.compile(rf"{self._string}|{self.comment}|{BRACKET}", re.S)

    @cached_property
    def _fine(self) -> re.Pattern[str]:
        return re.compile(
            rf"(?P<comment>{self.comment})|{self._string}|{BRACKET}|(?P<comma>,)"
            rf"|(?P<separator>{self._separator})|[^\s\ufeff,{self._separator}\[\]{{}}\"'/#]+",
            re.S,
        )

    def end_of(self, text: str, opening: int) -> int:
        depth = 0
        for token in self._coarse.finditer(text, opening):
            if token.lastgroup == "open":
                depth += 1
            elif token.lastgroup == "close":
                depth -= 1
                if depth == 0:
                    return token.end()
        return len(text)

    def members(self, text: str, opening: int) -> list[Member]:
        found: list[Member] = []
        start = value_start = key_end = end = -1
        position = opening + 1
        while token := self._fine.search(text, position):
            kind = token.lastgroup
            position = self.end_of(text, token.start()) if kind == "open" else token.end()
            if kind in ("comma", "close"):
                if start >= 0:
                    comma = token.start() if kind == "comma" else None
                    found.append(Member(start, key_end, value_start, end, comma))
                if kind == "close":
                    break
                start = value_start = -1
            elif kind == "separator":
                key_end, value_start = end, -1
            elif kind != "comment":
                if start < 0:
                    start = token.start()
                if value_start < 0:
                    value_start = token.start()
                end = position
        return found


def append(
    text: str, last: Member, comment: str, render: Callable[[str | None], str]
) -> list[Splice]:
    """Add a member laid out like `last`. `render` takes an indent, or None for one line."""
    lead = text[_blank_start(text, last.start) : last.start]
    if "\n" not in lead:
        tight = not lead and " " not in text[last.key_end : last.value_start] and ": " not in text
        new = render(None) if tight else " " + render(None)
        if last.comma is not None:
            return [Splice(last.comma + 1, last.comma + 1, new + ",")]
        return [Splice(last.end, last.end, "," + new)]
    indent = indent_at(text, last.start)
    line = newline(text) + indent + render(indent)
    # A comment on the last member's line stays on that line.
    at = last.end if last.comma is None else last.comma + 1
    at = _past_comments(text, at, comment)
    line_end = _past_spaces(text, at)
    if text[line_end] in BREAKS:
        at = line_end
    if last.comma is not None:
        return [Splice(at, at, line + ",")]
    return [Splice(last.end, last.end, ","), Splice(at, at, line)]


def fill(text: str, span: Span, unit: str, render: Callable[[str | None], str]) -> list[Splice]:
    """Add the first member to brackets that hold only comments, after the last of them."""
    at = len(text[: span.end - 1].rstrip())
    if "\n" not in text[at : span.end]:
        return [Splice(at, at, " " + render(None))]
    at = _past_spaces(text, at)
    indent = indent_at(text, span.start) + unit
    return [Splice(at, at, newline(text) + indent + render(indent))]


def remove(text: str, members: list[Member], index: int, comment: str) -> list[Splice]:
    """Take out one member and one comma: the inverse of `append`. Comments around it stay."""
    member = members[index]
    start, end = _blank_start(text, member.start), member.end
    comma = member.comma
    if comma is None and index > 0:
        comma = members[index - 1].comma
    if comma is not None and comma >= end and not text[end:comma].strip():
        end, comma = comma + 1, None  # One splice takes the member and its comma.
    following = _past_spaces(text, end)
    own_line = "\n" in text[start : member.start]
    # What follows the member must not be pulled up into the line, or the comment, before it.
    if text[_past_spaces(text, _past_comments(text, end, comment))] in "]}":
        previous = members[index - 1].end if index > 0 else line_start(text, start)
        keeps_lead = own_line and _ends_in_line_comment(text[previous:start], comment)
    else:
        keeps_lead = text[following] not in BREAKS and (own_line or index == 0)
    splices = [Splice(member.start, following) if keeps_lead else Splice(start, end)]
    if comma is not None:
        splices.append(Splice(comma, comma + 1))
    return splices


def _past_spaces(text: str, index: int) -> int:
    return _past(SPACES, text, index)


def _past_comments(text: str, index: int, comment: str) -> int:
    """The end of the comments that start on this line, with no token before them."""
    return _past(rf"(?:{SPACES}(?:{comment}))*", text, index)


def _past(pattern: str, text: str, index: int) -> int:
    match = re.compile(pattern).match(text, index)
    return match.end() if match else index


def _blank_start(text: str, index: int) -> int:
    """The start of the spaces, and at most one line break, before `index`."""
    while text[index - 1] in " \t":
        index -= 1
    return before_line_break(text, index)


def _ends_in_line_comment(text: str, comment: str) -> bool:
    found = re.finditer(comment, text)
    return any(each.end() == len(text) and not each[0].startswith("/*") for each in found)
