"""A project's `.timeaware.json`. It comes with a clone, so nothing in it is trusted."""

from __future__ import annotations

import os

from ..base import project
from ..base.errors import TimeawareError
from .keys import KEYS, key_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LARGEST_FILE = 64 * 2**10
FIX = "Each person can set it with `timeaware config`."


def check_file(path: str) -> None:
    """Checks the file before it is opened, since a link could lead to a device or to secrets."""
    top = os.path.realpath(os.path.dirname(path))
    real = os.path.realpath(path)
    is_gits = ".git" in real.removeprefix(top).lower().split(os.sep)
    if is_gits or not project.is_inside(real, top):
        raise TimeawareError("is a link out of the project", "Make it a plain file.", path)
    if os.path.isfile(real) and os.path.getsize(real) > LARGEST_FILE:
        raise TimeawareError("is over the limit of 64 KiB", "Shorten it.", path)


def why_forbidden(key: str, given: object) -> str | None:
    """Why a project may not set this value, or None. Slips are judged elsewhere."""
    if key not in KEYS or KEYS[key].team == "any":
        return None
    if KEYS[key].team == "none":
        return f"a project may not set {key}"
    try:
        return f"a project may only turn {key} off" if KEYS[key].parse(given) else None
    except ValueError:
        return None


def allowed(values: dict[str, Any], path: str) -> tuple[dict[str, Any], list[TimeawareError]]:
    """What a team may set, and why it may not set the rest."""
    kept, refused = {}, []
    # One spelling of each key, or a file could have the hook look up a thousand zones.
    for key, value in {key_name(typed): value for typed, value in values.items()}.items():
        if problem := why_forbidden(key, value):
            refused.append(TimeawareError(problem, FIX, path))
        else:
            kept[key] = value
    return kept, refused
