"""JSON through the standard library's C core, without its `json` package.

That package imports `re`, which takes a quarter of a hook's time. For the same reason, modules that
every hook loads import `re` only where they use it.
"""

from __future__ import annotations

from _json import encode_basestring_ascii, make_encoder, make_scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

COMPACT, SPACED = (":", ","), (": ", ", ")


class _Parsing:
    strict = True
    object_hook = object_pairs_hook = None
    parse_int, parse_float, parse_constant = int, float, float


_scan = make_scanner(_Parsing)  # type: ignore[arg-type]


def loads(text: str) -> Any:
    text = text.strip(" \t\r\n\ufeff")  # Cursor may send two byte order marks.
    try:
        value, end = _scan(text, 0)
    except (StopIteration, SystemError, ValueError):  # Which it is depends on the Python.
        raise ValueError("not JSON") from None
    if end < len(text):
        raise ValueError("more than one JSON value")
    return value


def dumps(value: object, marks: tuple[str, str] = COMPACT, *, sort_keys: bool = False) -> str:
    """In ASCII. A record is written as its fields."""
    after_key, after_item = marks
    encode = make_encoder(
        None, vars, encode_basestring_ascii, None, after_key, after_item, sort_keys, False, True
    )
    return "".join(encode(value, 0))
