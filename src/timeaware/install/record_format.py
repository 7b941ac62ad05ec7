"""The form of receipts, markers, backups' records and the list of folders, and its one check."""

import json
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from timeaware.runtime.base.errors import TooNew

from .change import read

VERSION = 2  # In version 1, paths in the home were absolute.
Shape = Mapping[str, Callable[[Any], bool]]


def content(fields: dict[str, Any]) -> bytes:
    return json.dumps({**fields, "v": VERSION}, indent=2, sort_keys=True).encode() + b"\n"


def parse(path: Path, shape: Shape) -> dict[str, Any]:
    """Its version and the fields of `shape` that it has. Nothing if it is missing or damaged.

    A newer release's record is refused, so that it is not overwritten.
    """
    try:
        saved = dict(json.loads(read(path) or b""))
        version = saved.get("v", 1)
        if version > VERSION:
            raise TooNew(path)
        fields = {name: saved[name] for name in shape if name in saved}
        is_sound = all(shape[name](value) for name, value in fields.items())
    except (ValueError, TypeError, RecursionError):
        return {}
    return {"v": version, **fields} if is_sound else {}


def _is_path(value: object) -> bool:
    """A relative one would lead into whichever folder the command is run from."""
    if not isinstance(value, str) or b"\0" in os.fsencode(value):
        return False
    return bool(re.match(r"~$|~?[/\\]|[A-Za-z]:[/\\]", value))


def _are_paths(value: object) -> bool:
    return isinstance(value, list) and all(map(_is_path, value))


def _is_text(value: object) -> bool:
    return isinstance(value, str) and not re.search("[\ud800-\udfff]", value)


def _is_flag(value: object) -> bool:
    return isinstance(value, bool)


def _is_mode(value: object) -> bool:
    return type(value) is int and 0 <= value <= 0o777


def _is_undo(value: object) -> bool:
    return isinstance(value, dict) and all(
        isinstance(json.loads(key), list) and (source is None or _is_text(source))
        for key, source in value.items()
    )


def _is_undo_by_file(value: object) -> bool:
    return (
        isinstance(value, dict) and _are_paths(list(value)) and all(map(_is_undo, value.values()))
    )


RECEIPT: Shape = {
    "homes": _are_paths,
    "undo": _is_undo_by_file,
    "skill_only": _is_flag,
    "status_line": _is_flag,
    "declined": _is_flag,
    "found_empty": _are_paths,
    "project": _is_path,
}
MARKER: Shape = {"records": _is_path, "project": _is_path}
FOLDERS: Shape = {"folders": _are_paths}
BACKUP: Shape = {"path": _is_path, "created_at": _is_text, "reason": _is_text, "mode": _is_mode}
