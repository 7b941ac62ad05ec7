"""JSON through the standard library's C core, without its `json` package.

That package imports `re`, which takes a quarter of a hook's time. For the same reason, modules that
every hook loads import `re` only where they use it.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

COMPACT, SPACED = (":", ","), (": ", ", ")
# The core is private and has changed before, so a Python that we have not tried gets the package.
CORE_IS_KNOWN = sys.implementation.name == "cpython" and sys.version_info < (3, 16)


class _Parsing:
    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_int, parse_float, parse_constant = int, float, float


def loads(text: str) -> Any:
    text = text.strip(" \t\r\n\ufeff")  # Cursor may send two byte order marks.
    if not CORE_IS_KNOWN:
        import json

        return json.loads(text)
    from _json import make_scanner

    try:
        value, end = make_scanner(_Parsing)(text, 0)  # type: ignore[arg-type]
    except (StopIteration, SystemError, ValueError):  # Which it is depends on the Python.
        raise ValueError("not JSON") from None
    if end < len(text):
        raise ValueError("more than one JSON value")
    return value


def dumps(value: object, marks: tuple[str, str] = COMPACT, *, sort_keys: bool = False) -> str:
    """In ASCII. A record is written as its fields."""
    after_key, after_item = marks
    if not CORE_IS_KNOWN:
        import json

        separators = after_item, after_key
        return json.dumps(value, separators=separators, sort_keys=sort_keys, default=vars)
    from _json import encode_basestring_ascii, make_encoder

    encode = make_encoder(
        None, vars, encode_basestring_ascii, None, after_key, after_item, sort_keys, False, True
    )
    return "".join(encode(value, 0))
