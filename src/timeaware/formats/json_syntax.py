"""JSON, JSON with comments, and JSON5."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from . import brackets
from .text import (
    DEEPEST,
    KeyPath,
    Span,
    Splice,
    duplicate,
    indent_at,
    invalid,
    line_number,
    newline,
    too_deep,
)

STRING = r""""[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'"""
COMMENT = r"//[^\r\n\u2028\u2029]*|/\*[^*]*\*+(?:[^/*][^*]*\*+)*/"
LEXICON = brackets.Lexicon(STRING, COMMENT, ":")
# Unclosed strings and comments match to the end, so that bad input too is read in one pass.
STRING_OR_COMMENT = re.compile(
    r'"[^"\\]*(?:\\.[^"\\]*)*"?|(//[^\r\n\u2028\u2029]*|/\*.*?\*/)|/\*.*', re.S
)
BLANK = re.compile(rf"(?:[\s\ufeff]+|{COMMENT})*", re.S)


def parse_strict(text: str) -> Any:
    if not text.strip():
        return None
    try:
        # Numbers are only compared, so one too long for `int` may stay text.
        return json.loads(
            text, parse_int=lambda digits: int(digits) if len(digits) < 100 else digits
        )
    except json.JSONDecodeError as error:
        raise invalid("JSON", error.lineno, _cause(error)) from None


def parse_with_comments(text: str) -> Any:
    def blanked(token: re.Match[str]) -> str:
        return " " + "\n" * token[1].count("\n") if token[1] else token[0]

    return parse_strict(STRING_OR_COMMENT.sub(blanked, text))


def parse_json5(text: str) -> Any:
    if _root(text) == len(text):
        return None
    with suppress(ValueError):
        return json.loads(text)  # Agents save plain JSON, which needs no import.
    import pyjson5

    try:
        return pyjson5.decode(text, maxdepth=DEEPEST + 1)
    except pyjson5.Json5NestingTooDeep:
        raise too_deep() from None
    except pyjson5.Json5DecoderException as error:
        near = re.search(r"near (\d+)", error.message or "")
        line = line_number(text, int(near[1]) - 1 if near else len(text))
        raise invalid("JSON5", line, "it is cut off, or has a stray character") from None


def span(text: str, path: KeyPath) -> Span | None:
    if path:
        members, index = _find(text, path)
        return members[index].value_start, members[index].end
    start = _root(text)
    if text.startswith("null", start):
        return start, start + len("null")
    return (start, LEXICON.end_of(text, start)) if start < len(text) else (0, 0)


def insert(text: str, path: KeyPath, key: str | None, value: Any) -> Iterator[list[Splice]]:
    start, end = span(text, path) or (0, 0)

    def render(indent: str | None) -> str:
        colon = ":" if _is_minified(text, indent) else ": "
        name = "" if key is None else json.dumps(key) + colon
        return name + _render(text, value, indent)

    one_line = bool(path) and "\n" not in text.strip()
    indent = None if one_line else indent_at(text, start)
    inside = text[start + 1 : end - 1] if text[start:end].startswith(("{", "[")) else ""
    if inside and (members := LEXICON.members(text, start)):
        yield brackets.append(text, members[-1], COMMENT, render)
    elif inside.replace("\ufeff", "").strip():  # Nothing but comments.
        yield brackets.fill(text, (start, end), _indent_unit(text), render)
    else:
        whole = _render(text, [value] if key is None else {key: value}, indent)
        yield [Splice(start, end, whole if end else whole + newline(text))]


def remove(text: str, path: KeyPath) -> list[Splice]:
    return brackets.remove(text, *_find(text, path), COMMENT)


def replace(text: str, path: KeyPath, source: str) -> list[Splice]:
    start, end = span(text, path) or (0, 0)
    if not source and text.startswith(ending := newline(text), end):
        end += len(ending)  # Back to a file with no document.
    return [Splice(start, end, source)]


def source_of(text: str, path: KeyPath, value: Any) -> str:
    start, end = span(text, path) or (0, 0)
    return _render(text, value, indent_at(text, start) if "\n" in text[start:end] else None)


def _root(text: str) -> int:
    blank = BLANK.match(text)
    return blank.end() if blank else 0


def _find(text: str, path: KeyPath) -> tuple[list[brackets.Member], int]:
    """The members around the one at `path`, and its index."""
    opening = _root(text)
    for depth, step in enumerate(path, 1):
        members = LEXICON.members(text, opening)
        named = [i for i, member in enumerate(members) if step in (i, _key(text, member, step))]
        if len(named) > 1:
            raise duplicate(text, members[named[1]].start, path[:depth])
        opening = members[named[0]].value_start
    return members, named[0]


def _key(text: str, member: brackets.Member, step: str | int) -> str | None:
    if isinstance(step, int):
        return None
    source = text[member.start : member.key_end]
    if "\\" in source:
        return str(next(iter(parse_json5(f"{{{source}: 0}}"))))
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
