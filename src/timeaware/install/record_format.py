"""Setup's records as they are stored: how each is found, checked and brought up to today's form.

No other module knows of version 1, in which paths in the home were absolute.
"""

import hashlib
import json
import os
import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from timeaware.runtime.base import paths
from timeaware.runtime.base.errors import TimeawareError, TooNew
from timeaware.runtime.base.values import json_object

from .change import Change, Role, read, towards
from .release import LAUNCHER

VERSION = 2
FOLDERS_FILE = "folders.json"
# The interpreter is recorded in the launcher itself.
IN_HOME = '"$HOME"/'
PYTHON_LINE = re.compile(
    rf"^python=(?P<in_home>{re.escape(IN_HOME)})?"
    r"""(?P<word>'[^'\n]*'(?:"'"'[^'\n]*')*|[^\s'"\\]+)$""",
    re.M,
)
Shape = Mapping[str, Callable[[Any], bool]]


def _is_path(value: object) -> bool:
    """Whether a value is an absolute or `~` path. A relative one could lead anywhere."""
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


class Records(NamedTuple):
    """Setup's records for one user, or for the system."""

    folder: Path  # holds receipts, backups and the list of folders
    install: Path  # holds markers and the launcher
    home: Path | None  # None for the system, whose records read alike in both versions

    def load(self, path: Path, shape: Shape) -> dict[str, Any]:
        """A record's fields that `shape` names. Empty if the record is missing or damaged."""
        fields = _parse(path, shape)
        if fields.pop("v", None) != 1 or not self.home:
            return fields
        if shape is RECEIPT:
            fields |= _project_field(path, fields.get("homes", []))
        former = _former_home(self.home, self.folder)
        return {name: _made_portable(name, value, former) for name, value in fields.items()}

    def of_project(self, project: Path, folder: Path, pattern: str, shape: Shape) -> Path:
        """A project's record among those that `pattern` matches, whose `*` stands for the key.

        A record is known by the project that it names, which may have moved with the home.
        """
        assert self.home
        owners = {
            path: self.load(path, shape).get("project")
            for path in sorted(folder.glob(pattern.replace("*", "project-*")))
        }
        for path, owner in owners.items():
            if owner == portable(project, self.home):
                return path
        key, numbers = _project_key(project), count(2)
        path = folder / pattern.replace("*", key)
        while owners.get(path):
            path = folder / pattern.replace("*", f"{key}-{next(numbers)}")
        return path

    def markers(self) -> list[Path]:
        return _markers(self.install)

    def launcher(self) -> str:
        return (read(self.install / LAUNCHER) or b"").decode(errors="replace")

    def python(self) -> str | None:
        line = PYTHON_LINE.search(self.launcher())
        python = shlex.split(line["word"])[0] if line else None
        if not (line and python and self.home):
            return python
        if line["in_home"]:
            return str(self.home / python)
        moved = portable(Path(python), _former_home(self.home, self.folder))
        return str(expand(moved, self.home)) if moved.startswith("~") else python

    def python_word(self, python: str) -> str:
        """An interpreter's path as the launcher spells it."""
        path = portable(Path(python), self.home) if self.home else python
        return IN_HOME + shlex.quote(path[2:]) if path.startswith("~/") else shlex.quote(python)

    def upgrades(self) -> list[Change]:
        """Changes that rewrite every version 1 record. Those that locate the old home go last."""
        if not self.home:
            return []
        found = []
        python = self.python()
        if python and (word := self.python_word(python)).startswith(IN_HOME):
            script = PYTHON_LINE.sub(lambda _: f"python={word}", self.launcher())
            found += towards(self.install / LAUNCHER, script.encode(), Role.LAUNCHER, 0o755)
        every = [(path, RECEIPT) for path in self.folder.glob("receipts/*.json")]
        every += [(path, BACKUP) for path in self.folder.glob("backups/*.json")]
        every += [(path, MARKER) for path in self.markers()]
        for path, shape in [*every, (self.folder / FOLDERS_FILE, FOLDERS)]:
            if os.path.isfile(path) and _parse(path, shape).get("v") == 1:
                role = Role.MARKER if shape is MARKER else Role.RECEIPT
                found += changes(path, self.load(path, shape), role)
        return found


def users_folder(home: Path) -> Path:
    """The user's records folder. An earlier setup's wins, since cron may lack XDG_STATE_HOME."""
    for marker in _marker_fields(home):
        folder: Path | None = expand(marker["records"], home)
        if marker["v"] == 1:
            folder = _brought_along(Path(marker["records"]), home)
        if folder and os.path.isdir(folder):
            return folder
    import platformdirs

    return platformdirs.user_state_path("timeaware", appauthor=False)


def content(fields: dict[str, Any]) -> bytes:
    return json.dumps({**fields, "v": VERSION}, indent=2, sort_keys=True).encode() + b"\n"


def changes(path: Path, fields: dict[str, Any] | None, role: Role = Role.RECEIPT) -> list[Change]:
    return towards(path, content(fields) if fields else None, role)


def portable(path: Path, home: Path) -> str:
    """A path with `~` for the home, by whichever links the path reaches the home."""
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


def _parse(path: Path, shape: Shape) -> dict[str, Any]:
    """A record's fields and version. A newer release's is refused, so it is not overwritten."""
    saved = json_object(read(path))
    version = saved.get("v", 1)
    if not saved or not isinstance(version, int):
        return {}
    if version > VERSION:
        raise TooNew(path)
    fields = {name: saved[name] for name in shape if name in saved}
    try:
        is_sound = all(shape[name](value) for name, value in fields.items())
    except (ValueError, RecursionError):  # A path that cannot be encoded, or a key that is no JSON.
        return {}
    return {"v": version, **fields} if is_sound else {}


def _markers(install: Path) -> list[Path]:
    return sorted(install.glob("users/*/[!.]*"))


def _project_key(project: Path) -> str:
    return "project-" + hashlib.sha256(bytes(project)).hexdigest()[:12]


def _marker_fields(home: Path) -> Iterator[dict[str, Any]]:
    for path in _markers(home / paths.USER_INSTALL):
        with suppress(TimeawareError):  # The error is reported when the marker is changed.
            fields = _parse(path, MARKER)
            if "records" in fields:
                yield fields


def _is_same(one: Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


# The rest of this module reads version 1.

USUAL_RECORDS = (
    paths.USER_STATE,
    "Library/Application Support/timeaware",
    "AppData/Local/timeaware",
)


def _former_home(home: Path, records: Path) -> Path:
    """The home in which version 1 records were written, found from the folders that they name."""
    inner = records.relative_to(home) if records.is_relative_to(home) else None
    for marker in _marker_fields(home):
        if marker["v"] == 1 and inner and (found := _above(Path(marker["records"]), inner)):
            return found
    own = [Path(paths.USER_INSTALL)]
    if inner:
        own += [inner / "receipts", inner]
    made = _parse(records / FOLDERS_FILE, FOLDERS)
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


def _above(path: Path, tail: Path) -> Path | None:
    depth = len(tail.parts)
    return Path(*path.parts[:-depth]) if path.parts[-depth:] == tail.parts else None


def _project_field(receipt: Path, wired: list[str]) -> dict[str, str]:
    """The `project` field for a version 1 receipt, which had only a hash in its file name."""
    for folder in wired:
        for above in Path(folder).parents:
            if receipt.stem.endswith(_project_key(above)):
                return {"project": str(above)}
    return {}


def _made_portable(name: str, value: Any, home: Path) -> Any:
    if name in ("path", "project", "records"):
        return portable(Path(value), home)
    if name in ("homes", "folders"):
        return [portable(Path(path), home) for path in value]
    if name == "undo":
        return {portable(Path(path), home): undo for path, undo in value.items()}
    return value
