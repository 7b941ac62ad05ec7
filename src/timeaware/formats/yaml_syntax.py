"""YAML, spliced at the marks of PyYAML's events. Only plain words in lists are edited."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from timeaware.runtime.base.errors import TimeawareError

from . import brackets
from .text import (
    KeyPath,
    Span,
    Splice,
    insert_lines,
    invalid,
    line_start,
    next_line,
    refuse_bare_cr,
    remove_lines,
    too_deep,
)
from .yaml_tree import LOADER, Node, find, tree

COMMENT = r"#[^\r\n]*"
COMMA = re.compile(rf"(?:\s|{COMMENT}[\r\n])*,")


def parse(text: str) -> Any:
    try:
        tree(text)  # Checks depth and size before the loader expands anything.
        return yaml.load(text, LOADER)
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):  # PyYAML's scanner has a limit of its own.
            raise too_deep() from None
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        source = text.splitlines()[line - 1 : line]
        tabbed = source and source[0].lstrip(" ").startswith("\t")
        raise invalid("YAML", line, "a tab as indent" if tabbed else str(error.problem)) from None
    except (yaml.YAMLError, ValueError, LookupError, AttributeError):
        problem = "holds a control character, or a date or tagged value that YAML cannot read"
        raise TimeawareError(problem, "Correct it and run this again.") from None


def span(text: str, path: KeyPath) -> Span | None:
    node = find(text, path)[-1]
    return Span(node.start, node.end) if node.end > node.start else None


def insert(text: str, path: KeyPath, key: str | None, value: Any) -> Iterator[list[Splice]]:
    refuse_bare_cr(text)
    *parents, node = find(text, path)
    entry = [value] if key is None else {key: value}
    if node.flow and node.children:
        last = _flow_members(text, node, key is not None)[-1]
        yield brackets.append(text, last, COMMENT, lambda _: _members(entry))
    elif node.flow and "#" in text[node.start : node.end]:
        yield brackets.fill(text, Span(node.start, node.end), "  ", lambda _: _members(entry))
    elif node.flow:
        at = node.end - 1
        yield [Splice(at, at, _members(entry))]
    elif node.children:
        first = node.children[0].start
        indent = _dash_column(text, first) if key is None else _column(text, first)
        lines = _block(entry, indent)
        if key is not None and not path:
            yield insert_lines(text, len(text), lines)
        yield insert_lines(text, next_line(text, node.end - 1), lines)
        if key is not None:
            # The top of a mapping is the last resort, for one that ends in a block scalar.
            yield insert_lines(text, line_start(text, first), lines)
    elif node.end > node.start:
        yield replace(text, path, _flow(entry))
    elif parents:
        indent = _column(text, parents[-1].children[0].start) + 2
        yield insert_lines(text, next_line(text, node.end), _block(entry, indent))
    else:
        yield insert_lines(text, len(text), _block(entry, 0))


def remove(text: str, path: KeyPath) -> list[Splice]:
    *_, parent, node = find(text, path)
    index = next(i for i, child in enumerate(parent.children) if child is node)
    is_mapping = isinstance(path[-1], str)
    if parent.flow:
        members = _flow_members(text, parent, is_mapping)
        return brackets.remove(text, members, index // 2 if is_mapping else index, COMMENT)
    start = parent.children[index - 1].start if is_mapping else text.rfind("-", 0, node.start)
    return [remove_lines(text, start, node.end)]


def replace(text: str, path: KeyPath, source: str) -> list[Splice]:
    node = find(text, path)[-1]
    return [Splice(node.start, node.end, source if node.end > node.start else f" {source}")]


def source_of(text: str, path: KeyPath, value: Any) -> str:
    return _members([value])


def _flow_members(text: str, node: Node, is_mapping: bool) -> list[brackets.Member]:
    keys = values = node.children
    if is_mapping:
        keys, values = node.children[::2], node.children[1::2]
    members = []
    for key, value in zip(keys, values, strict=True):
        found = COMMA.match(text, value.end)
        comma = found.end() - 1 if found else None
        members.append(brackets.Member(key.start, key.end, value.start, value.end, comma))
    return members


def _column(text: str, index: int) -> int:
    return index - line_start(text, index)


def _dash_column(text: str, item: int) -> int:
    return _column(text, text.rfind("-", 0, item))


def _flow(value: Any) -> str:
    return str(yaml.safe_dump(value, default_flow_style=True, width=10_000)).strip()


def _members(container: Any) -> str:
    """A container's members in flow style, without the brackets."""
    return _flow(container)[1:-1]


def _block(value: Any, indent: int) -> list[str]:
    if isinstance(value, list):
        return [" " * indent + f"- {_members([item])}" for item in value]
    ((key, inner),) = value.items()
    return [" " * indent + f"{_members([key])}:", *_block(inner, indent + 2)]
