"""Typed records that cost no import: a dataclass to mypy, and a plain object at run time."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    from typing_extensions import dataclass_transform

    Value = TypeVar("Value")
    Part = TypeVar("Part", bound="Record")

    @dataclass_transform(kw_only_default=True)
    class Record: ...

else:

    class Record:
        """Fields are given by name. Defaults are shared, so replace one and never mutate it."""

        def __init__(self, /, **fields: object) -> None:
            self.__dict__ = fields


def copy_of(record: Part) -> Part:
    return type(record)(**vars(record))


def with_newest(recent: dict[str, Value], key: str, value: Value, most: int) -> dict[str, Value]:
    """A copy with this as its last entry, and without the oldest beyond `most`."""
    entries = without(recent, key)
    entries[key] = value
    while len(entries) > most:
        del entries[next(iter(entries))]
    return entries


def without(entries: dict[str, Value], key: str) -> dict[str, Value]:
    rest = entries.copy()
    rest.pop(key, None)
    return rest
