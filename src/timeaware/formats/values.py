"""What an edit should do to the parsed value, against which each splice is checked."""

from typing import Any

from .text import DEEPEST, KeyPath, too_deep


def at(value: Any, path: KeyPath) -> Any:
    """The value at a path, or None."""
    for step in path:
        if not has(value, step):
            return None
        value = value[step]
    return value


def has(container: Any, step: str | int) -> bool:
    if isinstance(step, int):
        return isinstance(container, list) and 0 <= step < len(container)
    return isinstance(container, dict) and step in container


def added(value: Any, path: KeyPath, addition: dict[str, Any] | list[Any]) -> Any:
    """A copy of `value` with new members in the container at `path`."""
    members = at(value, path) or ()
    if isinstance(addition, list):
        return replaced(value, path, [*members, *addition])
    return replaced(value, path, dict(members) | addition)


def replaced(value: Any, path: KeyPath, new: Any) -> Any:
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = replaced(value[path[0]], path[1:], new)
    return copy


def removed(value: Any, path: KeyPath) -> Any:
    container = at(value, path[:-1]).copy()
    del container[path[-1]]
    return replaced(value, path[:-1], container)


def trimmed(value: Any, path: KeyPath) -> Any:
    """`value` less the empty containers along `path`, which YAML and TOML drop by themselves."""
    while path and at(value, path) in (None, {}, []) and isinstance(path[-1], str):
        if has(at(value, path[:-1]), path[-1]):
            value = removed(value, path)
        path = path[:-1]
    return value or None


def same(one: Any, other: Any) -> bool:
    if one == other:
        return True
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return bool(one != one and other != other)  # Both are NaN.


def check_depth(value: Any) -> None:
    level = [value]
    for _ in range(DEEPEST + 1):
        # Containers are told apart by identity, since YAML's aliases share their values.
        containers = {id(item): item for item in level if isinstance(item, (dict, list))}.values()
        if not containers:
            return
        level = []
        for container in containers:
            level += container.values() if isinstance(container, dict) else container
    raise too_deep()
