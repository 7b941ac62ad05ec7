"""A `state_dir` in the machine's file, which must give each of its users a folder."""

from __future__ import annotations

import os

from ..base.errors import TimeawareError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ONE_FOLDER = "a state_dir for the whole machine can belong to only one of its users"
A_FOLDER_EACH = "Start it with ~, which gives each their own."


def is_one_folder(state_dir: object) -> bool:
    return isinstance(state_dir, str) and state_dir.replace("\\", "/").split("/")[0] != "~"


def drop_if_anothers(values: dict[str, Any], path: str) -> list[TimeawareError]:
    """Drops a machine-wide `state_dir` that this user cannot write. Release 0.1 allowed one."""
    if not is_one_folder(values.get("state_dir")):
        return []
    nearest = os.path.abspath(os.path.join(os.path.expanduser(values["state_dir"]), "sessions"))
    while not os.path.exists(nearest) and nearest != os.path.dirname(nearest):
        nearest = os.path.dirname(nearest)
    if os.access(nearest, os.W_OK):
        return []
    del values["state_dir"]
    return [TimeawareError(ONE_FOLDER, A_FOLDER_EACH, path)]
