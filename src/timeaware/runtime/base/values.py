"""Values that come from outside, where any of them may be of the wrong type."""

from __future__ import annotations

import json
import sys

LONGEST_ID = 80
# hashlib loads OpenSSL, which takes a sixth of a hook's time. Python's own SHA-256 is ready at
# once, but slower on long input, and some builds leave it out.
OWN_SHA256 = "_sha2" if sys.version_info >= (3, 12) else "_sha256"
LONGEST_FOR_OWN_SHA256 = 2**18


def digest(*values: object) -> str:
    return digest_of_bytes(json.dumps(values, sort_keys=True).encode())


def digest_of_bytes(content: bytes) -> str:
    try:
        module = __import__(OWN_SHA256 if len(content) <= LONGEST_FOR_OWN_SHA256 else "hashlib")
    except ImportError:
        module = __import__("hashlib")
    return str(module.sha256(content).hexdigest()[:12])


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def identifier(value: object) -> str:
    """Text that is short enough to keep as a key."""
    return text(value)[:LONGEST_ID]


def members(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def seconds(value: object, per_second: int = 1) -> float | None:
    """A believable time or duration."""
    if isinstance(value, bool) or not isinstance(value, (int, float)):
        return None
    return value / per_second if 0 <= value < 2**32 * per_second else None


def is_newer(record: dict[str, object], version: int) -> bool:
    written = record.get("v")
    return isinstance(written, int) and written > version


def process_id(value: object) -> int | None:
    digits = str(value)
    return int(digits) if digits.isdecimal() and len(digits) < 10 and int(digits) > 1 else None
