"""Paths that stay right when a home is copied or moved, and where a version 1 home used to be."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from timeaware.runtime.base import paths
from timeaware.runtime.base.errors import TimeawareError

from . import record_format

FOLDERS_RECORD = "folders.json"
USUAL_RECORDS = (
    paths.USER_STATE,
    "Library/Application Support/timeaware",
    "AppData/Local/timeaware",
)


def portable(path: Path, home: Path) -> str:
    """With `~` for the home, by whichever links the path reaches it."""
    if ".." in path.parts:
        path = Path(os.path.realpath(path))
    if path.is_relative_to(home):
        return ("~" / path.relative_to(home)).as_posix()
    for folder in path, *path.parents:
        if _is_same(folder, home):
            return ("~" / path.relative_to(folder)).as_posix()
    return str(path)


def expand(path: str, home: Path) -> Path:
    return home / path[2:] if path.startswith("~") else Path(path)


def markers(install: Path) -> list[Path]:
    return sorted(install.glob("users/*/[!.]*"))


def records_folder(home: Path) -> Path:
    """Where an earlier setup kept them: cron or Ansible may lack that terminal's XDG_STATE_HOME."""
    for marker in _marker_fields(home):
        folder: Path | None = expand(marker["records"], home)
        if marker["v"] == 1:
            folder = _brought_along(Path(marker["records"]), home)
        if folder and os.path.isdir(folder):
            return folder
    import platformdirs

    return platformdirs.user_state_path("timeaware", appauthor=False)


def former(home: Path, records: Path) -> Path:
    """The home in which version 1 records were written. They name our own folders as they were."""
    inner = records.relative_to(home) if records.is_relative_to(home) else None
    for marker in _marker_fields(home):
        if marker["v"] == 1 and inner and (found := _above(Path(marker["records"]), inner)):
            return found
    own = [Path(paths.USER_INSTALL)]
    if inner:
        own += [inner / "receipts", inner]
    made = record_format.parse(records / FOLDERS_RECORD, record_format.FOLDERS)
    listed = made.get("folders", []) if made.get("v") == 1 else []
    for tail in own:
        for folder in map(Path, listed):
            if found := _above(folder, tail):
                # These paths are resolved, so a link in this very home may explain the difference.
                return home if _is_same(folder, home / tail) else found
    return home


def _brought_along(records: Path, home: Path) -> Path | None:
    """This home's own copy of a folder that may have been named in another home."""
    if records.is_relative_to(home):
        return records
    for above in reversed(records.parents):
        copy = home / records.relative_to(above)
        if os.path.isdir(copy / "receipts"):
            return copy
    in_a_home = any(_above(records, Path(usual)) for usual in USUAL_RECORDS)
    return None if in_a_home else records


def _marker_fields(home: Path) -> Iterator[dict[str, Any]]:
    for path in markers(home / paths.USER_INSTALL):
        with suppress(TimeawareError):  # It is reported by whatever would change it.
            fields = record_format.parse(path, record_format.MARKER)
            if "records" in fields:
                yield fields


def _above(path: Path, tail: Path) -> Path | None:
    depth = len(tail.parts)
    return Path(*path.parts[:-depth]) if path.parts[-depth:] == tail.parts else None


def _is_same(one: Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)
