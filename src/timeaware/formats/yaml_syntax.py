"""YAML, spliced at the marks of PyYAML's events. It adds and removes plain words in lists."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import yaml

from timeaware.runtime.base.errors import TimeawareError

from . import brackets
from .text import (
    DEEPEST,
    KeyPath,
    Span,
    Splice,
    dotted,
    duplicate,
    insert_lines,
    invalid,
    line_number,
    line_start,
    next_line,
    remove_lines,
    too_deep,
)

LOADER = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
COMMENT = r"#[^\r\n]*"
COMMA = re.compile(rf"(?:\s|{COMMENT}[\r\n])*,")
MOST_VALUES = 10_000_000


@dataclass(slots=True)
class Node:
    start: int
    end: int
    scalar: str | None = None
    flow: bool = False
    alias: bool = False
    size: int = 1  # with aliases written out
    children: list["Node"] = field(default_factory=list)  # a mapping's keys and values alternate


def parse(text: str) -> Any:
    try:
        _tree(text)  # First, as it holds the limits.
        return yaml.load(text, LOADER)
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):  # The scanner's own limit, as it looks ahead.
            raise too_deep() from None
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        source = text.splitlines()[line - 1 : line]
        tabbed = source and source[0].lstrip(" ").startswith("\t")
        raise invalid("YAML", line, "a tab as indent" if tabbed else str(error.problem)) from None
    except (yaml.YAMLError, ValueError, LookupError, AttributeError):
        problem = "holds a control character, or a date or tagged value that YAML cannot read"
        raise TimeawareError(problem, "Correct it and run this again.") from None


def span(text: str, path: KeyPath) -> Span | None:
    node = _find(text, path)[-1]
    return (node.start, node.end) if node.end > node.start else None


def insert(text: str, path: KeyPath, key: str | None, value: Any) -> Iterator[list[Splice]]:
    if re.search(r"\r(?!\n)", text):
        raise TimeawareError(
            "has lines that end in a bare CR", "Save it with LF or CRLF line endings."
        )
    *parents, node = _find(text, path)
    entry = [value] if key is None else {key: value}
    if node.flow and node.children:
        last = _flow_members(text, node, key is not None)[-1]
        yield brackets.append(text, last, COMMENT, lambda _: _flow(entry)[1:-1])
    elif node.flow and "#" in text[node.start : node.end]:
        yield brackets.fill(text, (node.start, node.end), "  ", lambda _: _flow(entry)[1:-1])
    elif node.flow:
        at = node.end - 1
        yield [Splice(at, at, _flow(entry)[1:-1])]
    elif node.children:
        first = node.children[0].start
        indent = _dash_column(text, first) if key is None else _column(text, first)
        places = [next_line(text, node.end - 1)]
        if key is not None:
            # The top is the last resort: anything after a closing block scalar can change it.
            places = [len(text)] * (not path) + places + [line_start(text, first)]
        for at in places:
            yield insert_lines(text, at, _block(entry, indent))
    elif node.end > node.start:
        yield replace(text, path, _flow(entry))
    elif parents:
        indent = _column(text, parents[-1].children[0].start) + 2
        yield insert_lines(text, next_line(text, node.end), _block(entry, indent))
    else:
        yield insert_lines(text, len(text), _block(entry, 0))


def remove(text: str, path: KeyPath) -> list[Splice]:
    *_, parent, node = _find(text, path)
    index = next(i for i, child in enumerate(parent.children) if child is node)
    is_mapping = isinstance(path[-1], str)
    if parent.flow:
        members = _flow_members(text, parent, is_mapping)
        return brackets.remove(text, members, index // 2 if is_mapping else index, COMMENT)
    start = parent.children[index - 1].start if is_mapping else text.rfind("-", 0, node.start)
    return [remove_lines(text, start, node.end)]


def replace(text: str, path: KeyPath, source: str) -> list[Splice]:
    node = _find(text, path)[-1]
    return [Splice(node.start, node.end, source if node.end > node.start else f" {source}")]


def source_of(text: str, path: KeyPath, value: Any) -> str:
    return _flow([value])[1:-1]


@lru_cache(maxsize=1)
def _tree(text: str) -> Node:
    """Built from events: a composed alias carries its anchor's marks, not its own."""
    top = Node(0, 0)
    open_nodes: list[tuple[Node, str | None]] = [(top, None)]
    sizes: dict[str | None, int] = {}
    for event in yaml.parse(text, LOADER):
        assert event.start_mark and event.end_mark
        node = Node(event.start_mark.index, event.end_mark.index)
        anchor = getattr(event, "anchor", None)
        if isinstance(event, yaml.DocumentStartEvent) and top.children:
            raise invalid("YAML", line_number(text, node.start), "a second document")
        if isinstance(event, yaml.CollectionStartEvent):
            node.flow = bool(event.flow_style)
            open_nodes.append((node, anchor))
            if len(open_nodes) > DEEPEST + 1:
                raise too_deep()
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            end, (node, anchor) = node.end, open_nodes.pop()
            # A block's own end lies past the comments that follow it.
            node.end = end if node.flow else node.children[-1].end
            node.size += sum(child.size for child in node.children)
        elif isinstance(event, yaml.AliasEvent):
            node.alias, node.size = True, sizes.get(anchor, 1)
        elif isinstance(event, yaml.ScalarEvent):
            node.scalar = event.value
        else:
            continue
        if node.size > MOST_VALUES:
            raise TimeawareError("its aliases expand to over ten million values", "Use fewer.")
        sizes[anchor] = node.size
        open_nodes[-1][0].children.append(node)
    return top.children[0] if top.children else top


def _find(text: str, path: KeyPath) -> list[Node]:
    """The nodes from the root down to `path`."""
    nodes = [_tree(text)]
    for depth, step in enumerate(path, 1):
        children = nodes[-1].children
        keys = [i for i in range(0, len(children), 2) if children[i].scalar == step]
        if len(keys) > 1:
            raise duplicate(text, children[keys[1]].start, path[:depth])
        node = children[step] if isinstance(step, int) else children[keys[0] + 1] if keys else None
        if node is None or node.alias:
            problem = f"{dotted(path[:depth])} is an alias, so an edit would change its anchor too"
            raise TimeawareError(problem, "Write it out in place and run this again.")
        nodes.append(node)
    return nodes


def _flow_members(text: str, node: Node, is_mapping: bool) -> list[brackets.Member]:
    keys, values = (node.children[::2], node.children[1::2]) if is_mapping else (node.children,) * 2
    commas = [COMMA.match(text, value.end) for value in values]
    return [
        brackets.Member(
            key.start, key.end, value.start, value.end, comma.end() - 1 if comma else None
        )
        for key, value, comma in zip(keys, values, commas, strict=True)
    ]


def _column(text: str, index: int) -> int:
    return index - line_start(text, index)


def _dash_column(text: str, item: int) -> int:
    return _column(text, text.rfind("-", 0, item))


def _flow(value: Any) -> str:
    return str(yaml.safe_dump(value, default_flow_style=True, width=10_000)).strip()


def _block(value: Any, indent: int) -> list[str]:
    if isinstance(value, list):
        return [" " * indent + f"- {_flow([item])[1:-1]}" for item in value]
    ((key, inner),) = value.items()
    return [" " * indent + f"{_flow([key])[1:-1]}:", *_block(inner, indent + 2)]
