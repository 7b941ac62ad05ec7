"""Values that come from outside, where any of them may be of the wrong type."""

from __future__ import annotations

import hashlib
import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LONGEST_ID = 80
MOST_SECONDS = 2**32
PLAIN_HASH_LENGTH = 12
# json.dumps would build one of these for each value.
SORTED = json.JSONEncoder(sort_keys=True, check_circular=False)
COMPACT = json.JSONEncoder(separators=(",", ":"), default=vars, check_circular=False)


def digest(*values: object) -> str:
    """A plain hash, which can confirm a guess. A hash of anything private must then be keyed."""
    # What is hashed is a JSON list. Encoding its values one by one is quicker, as most are texts.
    return digest_of_bytes(f"[{', '.join(map(SORTED.encode, values))}]".encode())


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


def word_set(listed: str) -> frozenset[str]:
    """A table of words, written as one text so that it takes few lines."""
    return frozenset(listed.split())


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def identifier(value: object) -> str:
    """Text that is short enough to keep as a key."""
    return value[:LONGEST_ID] if isinstance(value, str) else ""


def members(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def seconds(value: object, per_second: int = 1) -> float | None:
    """The value in seconds, or None unless it is a believable time or duration."""
    if type(value) is not float and type(value) is not int:  # A bool is no number here.
        return None
    return value / per_second if 0 <= value < MOST_SECONDS * per_second else None


def is_newer(record: dict[str, object], version: int) -> bool:
    written = record.get("v")
    return isinstance(written, int) and written > version


def process_id(value: object) -> int | None:
    digits = str(value)
    return int(digits) if digits.isdecimal() and len(digits) < 10 and int(digits) > 1 else None
