"""Where each value of a YAML text lies, from the marks of PyYAML's events."""

from dataclasses import dataclass, field
from functools import lru_cache

import yaml

from timeaware.runtime.base.errors import TimeawareError

from .text import DEEPEST, KeyPath, dotted, duplicate, invalid, line_number, too_deep

LOADER = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
MOST_VALUES = 10_000_000


@dataclass(slots=True)
class Node:
    start: int
    end: int
    scalar: str | None = None
    flow: bool = False
    alias: bool = False
    anchor: str | None = None
    size: int = 1  # the number of values, with aliases written out
    children: list["Node"] = field(default_factory=list)  # a mapping's keys and values alternate


@lru_cache(maxsize=1)
def tree(text: str) -> Node:
    """The text's root node, built from events: `yaml.compose` gives an alias its anchor's marks."""
    top = Node(0, 0)
    open_nodes = [top]
    sizes: dict[str | None, int] = {}
    for event in yaml.parse(text, LOADER):
        assert event.start_mark and event.end_mark
        node = Node(event.start_mark.index, event.end_mark.index)
        node.anchor = getattr(event, "anchor", None)
        if isinstance(event, yaml.DocumentStartEvent) and top.children:
            raise invalid("YAML", line_number(text, node.start), "a second document")
        if isinstance(event, yaml.CollectionStartEvent):
            node.flow = bool(event.flow_style)
            open_nodes.append(node)
            if len(open_nodes) > DEEPEST + 1:
                raise too_deep()
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            end = node.end
            node = open_nodes.pop()
            # A block's own end lies past the comments that follow it.
            node.end = end if node.flow else node.children[-1].end
            node.size += sum(child.size for child in node.children)
        elif isinstance(event, yaml.AliasEvent):
            node.alias, node.size = True, sizes.get(node.anchor, 1)
        elif isinstance(event, yaml.ScalarEvent):
            node.scalar = event.value
        else:
            continue
        if node.size > MOST_VALUES:
            raise TimeawareError("its aliases expand to over ten million values", "Use fewer.")
        sizes[node.anchor] = node.size
        open_nodes[-1].children.append(node)
    return top.children[0] if top.children else top


def find(text: str, path: KeyPath) -> list[Node]:
    """The nodes from the root down to `path`."""
    nodes = [tree(text)]
    for depth, step in enumerate(path, 1):
        children = nodes[-1].children
        keys = [i for i in range(0, len(children), 2) if children[i].scalar == step]
        if len(keys) > 1:
            raise duplicate(text, children[keys[1]].start, path[:depth])
        node = None  # stays None for a key that a merge brings in
        if isinstance(step, int):
            node = children[step]
        elif keys:
            node = children[keys[0] + 1]
        if node is None or node.alias:
            problem = f"{dotted(path[:depth])} is an alias, so an edit would change its anchor too"
            raise TimeawareError(problem, "Write it out in place and run this again.")
        nodes.append(node)
    return nodes
