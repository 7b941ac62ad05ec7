"""JSON, JSON with comments, and JSON5."""

import json
import re
from collections.abc import Iterator
from typing import Any

from . import brackets, json5_spelling
from .text import KeyPath, Span, Splice, duplicate, indent_at, invalid, newline

STRING = r""""[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'"""
COMMENT = r"//[^\r\n\u2028\u2029]*|/\*[^*]*\*+(?:[^/*][^*]*\*+)*/"
LEXICON = brackets.Lexicon(STRING, COMMENT, ":")
# Unclosed strings and comments match to the end, so that bad input too is read in one pass.
STRING_OR_COMMENT = re.compile(
    r'"[^"\\]*(?:\\.[^"\\]*)*"?|(?P<comment>//[^\r\n\u2028\u2029]*|/\*.*?\*/)|/\*.*', re.S
)
BLANK = re.compile(rf"(?:[\s\ufeff]+|{COMMENT})*", re.S)


def parse_strict(text: str) -> Any:
    if not text.strip():
        return None
    try:
        return json.loads(text, parse_int=_integer)
    except json.JSONDecodeError as error:
        raise invalid("JSON", error.lineno, _cause(error)) from None


def parse_with_comments(text: str) -> Any:
    def blanked(token: re.Match[str]) -> str:
        if not token["comment"]:
            return token[0]
        return " " + "\n" * token["comment"].count("\n")  # Errors keep their line numbers.

    return parse_strict(STRING_OR_COMMENT.sub(blanked, text))


def parse_json5(text: str) -> Any:
    if _root(text) == len(text):
        return None
    try:
        return json.loads(json5_spelling.as_json(text), parse_int=_integer)
    except json.JSONDecodeError as error:
        raise invalid("JSON5", error.lineno, "it is cut off, or has a stray character") from None


def span(text: str, path: KeyPath) -> Span:
    """Where the value at `path` lies. For a file with no document, an empty span at the start."""
    if path:
        members, index = _find(text, path)
        return Span(members[index].value_start, members[index].end)
    start = _root(text)
    if start == len(text):
        return Span(0, 0)
    if text.startswith("null", start):
        return Span(start, start + len("null"))
    return Span(start, LEXICON.end_of(text, start))


def insert(text: str, path: KeyPath, key: str | None, value: Any) -> Iterator[list[Splice]]:
    start, end = span(text, path)

    def render(indent: str | None) -> str:
        colon = ":" if _is_minified(text, indent) else ": "
        name = "" if key is None else json.dumps(key) + colon
        return name + _render(text, value, indent)

    one_line = bool(path) and "\n" not in text.strip()
    indent = None if one_line else indent_at(text, start)
    inside = text[start + 1 : end - 1] if text[start:end].startswith(("{", "[")) else ""
    members = LEXICON.members(text, start) if inside else []
    if members:
        yield brackets.append(text, members[-1], COMMENT, render)
    elif inside.replace("\ufeff", "").strip():  # Nothing but comments.
        yield brackets.fill(text, Span(start, end), _indent_unit(text), render)
    else:
        whole = _render(text, [value] if key is None else {key: value}, indent)
        yield [Splice(start, end, whole if end else whole + newline(text))]


def remove(text: str, path: KeyPath) -> list[Splice]:
    return brackets.remove(text, *_find(text, path), COMMENT)


def replace(text: str, path: KeyPath, source: str) -> list[Splice]:
    start, end = span(text, path)
    ending = newline(text)
    if not source and text.startswith(ending, end):
        end += len(ending)  # Back to a file with no document.
    return [Splice(start, end, source)]


def source_of(text: str, path: KeyPath, value: Any) -> str:
    start, end = span(text, path)
    return _render(text, value, indent_at(text, start) if "\n" in text[start:end] else None)


def _integer(digits: str) -> int | str:
    """Parses an integer. One too long for `int` stays text, since numbers are only compared."""
    return int(digits) if len(digits) < 100 else digits


def _root(text: str) -> int:
    blank = BLANK.match(text)
    return blank.end() if blank else 0


def _find(text: str, path: KeyPath) -> tuple[list[brackets.Member], int]:
    """The members around the one at `path`, and its index."""
    opening = _root(text)
    for depth, step in enumerate(path, 1):
        members = LEXICON.members(text, opening)
        index = step if isinstance(step, int) else _index_of_key(text, members, path[:depth])
        opening = members[index].value_start
    return members, index


def _index_of_key(text: str, members: list[brackets.Member], path: KeyPath) -> int:
    first, *others = (i for i, member in enumerate(members) if _key(text, member) == path[-1])
    if others:
        raise duplicate(text, members[others[0]].start, path)
    return first


def _key(text: str, member: brackets.Member) -> str:
    source = text[member.start : member.key_end]
    if "\\" in source:  # The parser reads the escapes.
        (key,) = parse_json5(f"{{{source}: 0}}")
        return str(key)
    return source[1:-1] if source[0] in "\"'" else source


def _render(text: str, value: Any, indent: str | None) -> str:
    if indent is None:
        return json.dumps(value, separators=(",", ":") if _is_minified(text, indent) else None)
    return json.dumps(value, indent=_indent_unit(text)).replace("\n", newline(text) + indent)


def _is_minified(text: str, indent: str | None) -> bool:
    return indent is None and '": ' not in text and '":' in text


def _indent_unit(text: str) -> str:
    first = re.search(r"""\n([ \t]+)["'\w]""", text)
    return first[1] if first else "  "


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if after.startswith(("//", "/*", "#")):
        return "a comment, which the agent does not accept either"
    if "trailing comma" in error.msg or (before.endswith(",") and after[:1] in ("}", "]")):
        return "a trailing comma, which the agent does not accept either"
    if not after.strip() or error.msg.startswith("Unterminated"):
        return "the file is cut off"
    return error.msg.lower().removesuffix(" at")
