"""Checks what was read from JSON against the annotations of the records that it should fill."""

from __future__ import annotations

import ast
from functools import cache
from typing import Any, NamedTuple

PLAIN = {"str": (str,), "bool": (bool,), "int": (int,), "float": (int, float)}
LARGEST_NUMBER = 2**63


class Shape(NamedTuple):
    annotations: dict[str, str]
    required: set[str]


def of(record: type, annotations: dict[str, str] | None = None) -> Shape:
    required = {name for name in record.__annotations__ if not hasattr(record, name)}
    return Shape(annotations or record.__annotations__, required)


def fits(value: object, annotation: str, named: dict[str, Shape | str]) -> bool:
    """`named` has each record and alias. A field that a record does not declare may be anything."""
    return _fits(value, _parsed(annotation), named)


@cache
def _parsed(annotation: str) -> ast.expr:
    return ast.parse(annotation, mode="eval").body


def _fits(value: Any, kind: ast.expr, named: dict[str, Shape | str]) -> bool:
    if isinstance(kind, ast.BinOp):
        return _fits(value, kind.left, named) or _fits(value, kind.right, named)
    if isinstance(kind, ast.Subscript):
        return _holds(value, kind, named)
    if not isinstance(kind, ast.Name):
        return value is None
    if kind.id in PLAIN:
        return type(value) in PLAIN[kind.id] and (kind.id == "str" or abs(value) < LARGEST_NUMBER)
    shape = named[kind.id]
    if isinstance(shape, str):
        return fits(value, shape, named)
    if not isinstance(value, dict) or not shape.required <= value.keys():
        return False
    declared = shape.annotations.keys() & value.keys()
    return all(fits(value[name], shape.annotations[name], named) for name in declared)


def _holds(value: Any, kind: ast.Subscript, named: dict[str, Shape | str]) -> bool:
    """For `dict[str, X]`, `list[X]`, `tuple[X, ...]` and `tuple[X, Y]`."""
    container = ast.unparse(kind.value)
    inner = kind.slice.elts if isinstance(kind.slice, ast.Tuple) else [kind.slice]
    if container == "dict":
        return isinstance(value, dict) and all(_fits(v, inner[1], named) for v in value.values())
    if not isinstance(value, list):
        return False
    if container == "list" or ast.unparse(inner[-1]) == "...":
        inner = inner[:1] * len(value)
    return len(value) == len(inner) and all(map(_fits, value, inner, [named] * len(inner)))
