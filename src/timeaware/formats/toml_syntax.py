"""TOML. Only tables and their plain values are edited, never arrays."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import tomli

from timeaware.runtime.base.errors import TimeawareError

from . import brackets
from .text import (
    KeyPath,
    Span,
    Splice,
    dotted,
    insert_lines,
    invalid,
    next_line,
    refuse_bare_cr,
    remove_lines,
)

ONE_LINE_STRING = r""""[^"\\]*(?:\\.[^"\\]*)*"|'[^']*'"""
STRING = r'"""[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*"{3,5}|' + r"'''.*?'{3,5}|" + ONE_LINE_STRING
COMMENT = r"#[^\r\n]*"
LEXICON = brackets.Lexicon(STRING, COMMENT, "=")
KEY_PART = re.compile(rf"[A-Za-z0-9_-]+|{ONE_LINE_STRING}")
KEY = rf"(?:{KEY_PART.pattern})(?:[ \t]*\.[ \t]*(?:{KEY_PART.pattern}))*"
STATEMENT = (
    rf"(?s){COMMENT}|\[\[?[ \t]*(?P<header>{KEY})[ \t]*\]\]?"
    rf"|(?P<key>{KEY})[ \t]*=[ \t]*(?P<value>{STRING}|[\[{{]|[^\s#]+(?: \d[^\s#]*)?)"
)


class Statement(NamedTuple):
    table: KeyPath
    path: KeyPath
    start: int
    value_start: int | None  # None for a header
    end: int


def parse(text: str) -> Any:
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        refuse_bare_cr(text)  # The parser would blame a line that looks sound.
        raise invalid("TOML", error.lineno, error.msg) from None
    except ValueError:
        raise TimeawareError("holds a number too long to read", "Shorten it.") from None


def span(text: str, path: KeyPath) -> Span | None:
    """Where the value at `path` lies. None for a table spread over headers or dotted keys."""
    holder = next((s for s in _statements(text) if s.value_start and _under(path, s.path)), None)
    if holder is None or holder.value_start is None:
        return None
    found = Span(holder.value_start, holder.end)
    for depth in range(len(holder.path), len(path)):
        members, index = _inline_member(text, found.start, path[: depth + 1])
        found = Span(members[index].value_start, members[index].end)
    return found


def insert(text: str, path: KeyPath, key: str | None, value: Any) -> Iterator[list[Splice]]:
    new = (*path, str(key))
    inline = span(text, path)
    if inline:
        yield _add_inline(text, inline, _pair(new[-1:], value))
    elif isinstance(value, dict):
        lines = _table(new, value)
        yield insert_lines(text, len(text), ["", *lines] if text else lines)
    else:
        for sibling in _statements(text):
            if _under(sibling.path, path) and _under(path, sibling.table):
                line = _pair(new[len(sibling.table) :], value)
                yield insert_lines(text, next_line(text, sibling.end), [line])


def remove(text: str, path: KeyPath) -> list[Splice]:
    inline = span(text, path[:-1])
    if inline:
        members, index = _inline_member(text, inline.start, path)
        return brackets.remove(text, members, index, COMMENT)
    splices: list[Splice] = []
    for statement in reversed([s for s in _statements(text) if _under(s.path, path)]):
        is_header = statement.value_start is None
        splice = remove_lines(text, statement.start, statement.end, with_blank_line=is_header)
        # Remove from the end backwards, since the last line takes the line break before it.
        text = text[: splice.start] + text[splice.end :]
        if splices and splice.end >= splices[-1].start:
            touched = splices.pop()
            splice = Splice(splice.start, splice.end + touched.end - touched.start)
        splices.append(splice)
    return splices


def replace(text: str, path: KeyPath, source: str) -> list[Splice]:
    found = span(text, path)
    return [Splice(found.start, found.end, source)] if found else []


def source_of(text: str, path: KeyPath, value: Any) -> str:
    return _inline(value)


def _add_inline(text: str, table: Span, pair: str) -> list[Splice]:
    members = LEXICON.members(text, table.start)
    if members:
        return brackets.append(text, members[-1], COMMENT, lambda _: pair)
    if "#" in text[table.start : table.end]:
        return brackets.fill(text, table, "  ", lambda _: pair)
    return [Splice(table.start + 1, table.start + 1, f" {pair} ")]


def _table(path: KeyPath, table: dict[str, Any]) -> list[str]:
    """A header and its lines. A table that holds only another table needs no header."""
    if len(table) == 1:
        ((key, inner),) = table.items()
        if isinstance(inner, dict):
            return _table((*path, key), inner)
    return [f"[{_key(path)}]", *(_pair((key,), value) for key, value in table.items())]


def _statements(text: str) -> Iterator[Statement]:
    table: KeyPath = ()
    position = 0
    statement = re.compile(STATEMENT)  # Late, since a run that only reads never needs it.
    while match := statement.search(text, position):
        position = match.end()
        if match["header"]:
            table = _parts(match["header"])
            yield Statement(table, table, match.start(), None, position)
        elif match["key"]:
            if match["value"] in "[{":
                position = LEXICON.end_of(text, match.start("value"))
            path = table + _parts(match["key"])
            yield Statement(table, path, match.start(), match.start("value"), position)


def _inline_member(text: str, opening: int, path: KeyPath) -> tuple[list[brackets.Member], int]:
    members = LEXICON.members(text, opening)
    keys = [_parts(text[member.start : member.key_end]) for member in members]
    if path[-1:] not in keys:
        problem = f"{dotted(path)} is a dotted key inside an inline table"
        raise TimeawareError(problem, "Write it as a [table] and run this again.")
    return members, keys.index(path[-1:])


def _parts(key: str) -> KeyPath:
    parts = KEY_PART.findall(key)
    return tuple(tomli.loads(f"k={part}")["k"] if part[0] in "\"'" else part for part in parts)


def _under(path: KeyPath, ancestor: KeyPath) -> bool:
    return path[: len(ancestor)] == ancestor


def _key(path: KeyPath) -> str:
    import tomlkit  # Slow to import, and only an edit needs it.

    return tomlkit.key(list(map(str, path))).as_string()


def _pair(path: KeyPath, value: Any) -> str:
    return f"{_key(path)} = {_inline(value)}"


def _inline(value: Any) -> str:
    import tomlkit

    if isinstance(value, dict):
        return "{ " + ", ".join(_pair((key,), inner) for key, inner in value.items()) + " }"
    return str(tomlkit.item(value).as_string())
