"""Values that come from outside, where any of them may be of the wrong type."""

from __future__ import annotations

import hashlib
import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LONGEST_ID = 80
PLAIN_HASH_LENGTH = 12
# json.dumps would build one of these for each value.
SORTED = json.JSONEncoder(sort_keys=True, check_circular=False)
COMPACT = json.JSONEncoder(separators=(",", ":"), default=vars, check_circular=False)


def digest(*values: object) -> str:
    """A plain hash, which can confirm a guess. A hash of anything private must then be keyed."""
    return digest_of_bytes(SORTED.encode(values).encode())


def digest_of_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:PLAIN_HASH_LENGTH]


def json_bytes(value: object) -> bytes:
    """Compact JSON in ASCII. A record is written as its fields."""
    return COMPACT.encode(value).encode()


def json_object(raw: bytes | str | None) -> dict[str, Any]:
    """The parsed JSON object, or {} for a missing file, a torn line or another kind of value."""
    try:
        return members(json.loads(raw or "{}"))
    except (ValueError, RecursionError):
        return {}


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def identifier(value: object) -> str:
    """Text that is short enough to keep as a key."""
    return text(value)[:LONGEST_ID]


def members(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def seconds(value: object, per_second: int = 1) -> float | None:
    """The value in seconds, or None unless it is a believable time or duration."""
    if isinstance(value, bool) or not isinstance(value, (int, float)):
        return None
    return value / per_second if 0 <= value < 2**32 * per_second else None


def is_newer(record: dict[str, object], version: int) -> bool:
    written = record.get("v")
    return isinstance(written, int) and written > version


def process_id(value: object) -> int | None:
    digits = str(value)
    return int(digits) if digits.isdecimal() and len(digits) < 10 and int(digits) > 1 else None
