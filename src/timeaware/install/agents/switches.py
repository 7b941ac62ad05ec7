"""Settings, in an agent's own files or environment, that silently turn our hooks off."""

import glob
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import product
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from timeaware.formats import values
from timeaware.formats.document import Document
from timeaware.runtime.base.errors import TimeawareError

from ..change import read
from ..edits.draft import Draft, Finding
from ..machine import SCOPES, Target


@dataclass
class Switch:
    """On when the value meets the one condition given or, with none, when it is there at all."""

    problem: str
    fix: str
    files: list[str] = field(
        default_factory=list
    )  # from {user}, {project}, {system}, {root}, $VAR or /
    syntax: str = "json"  # or "plist"; or "ownership", on for a file that is not root's alone
    key: list[str] = field(default_factory=list)  # a step may give other names: "new|old"
    variable: str = ""
    registry: str = ""  # a key under HKEY_LOCAL_MACHINE whose Settings value is JSON
    equals: bool | None = None
    unless: Any = None
    default: Any = None  # what the agent takes a missing key for
    lists: str = ""  # a list with an item that matches this pattern, or true for all
    omits: str = ""  # a list without this item
    excused_by: dict[str, Any] = field(default_factory=dict)  # another key in the same file
    scopes: list[str] = field(default_factory=lambda: list(SCOPES))
    situational: bool = False  # it depends on this folder or terminal, so only doctor looks
    refuses: bool = False  # setup leaves the agent alone
    holds_midrun: bool = False  # it only holds notes back until a prompt, with midrun=auto

    def is_on(self, value: Any) -> bool:
        if value is None:
            value = self.default
        if self.unless is not None:
            return bool(value != self.unless)
        if self.equals is not None:
            return value is self.equals
        if self.lists:
            listed = value if isinstance(value, list) else []
            return value is True or any(fnmatchcase(str(item), self.lists) for item in listed)
        if self.omits:
            return isinstance(value, list) and self.omits not in value
        return value not in (None, False, "", "0", "false", [], {})


def findings(draft: Draft, *, situational: bool) -> Iterator[tuple[Switch, Finding]]:
    for switch in draft.manifest.switch:
        if draft.target.scope in switch.scopes and switch.situational == situational:
            for where, value in _values(switch, draft):
                if switch.is_on(value):
                    yield switch, Finding(f"{where}: {switch.problem}", switch.fix)


def agents_files(patterns: list[str], syntax: str, draft: Draft) -> dict[Path, Any]:
    """What each file holds, or None. The patterns are as in a switch's `files`."""
    return {
        path: _parsed(path, syntax, draft)
        for pattern in patterns
        for path in _files(pattern, draft)
    }


def _values(switch: Switch, draft: Draft) -> Iterator[tuple[object, Any]]:
    machine = draft.target.machine
    if switch.variable:
        yield "environment", machine.environ.get(switch.variable)
    sources: dict[object, Any] = {}
    sources.update(agents_files(switch.files, switch.syntax, draft).items())
    if switch.registry:
        sources[f"HKLM\\{switch.registry}"] = _from_registry(switch.registry)
    steps = (
        [name.replace("{root}", str(machine.project)) for name in step.split("|")]
        for step in switch.key
    )
    for key, (where, source) in product(product(*steps), sources.items()):
        if not any(
            values.at(source, (name,)) == value for name, value in switch.excused_by.items()
        ):
            yield where, values.at(source, key)


def _files(pattern: str, draft: Draft) -> list[Path]:
    machine = draft.target.machine
    first, _, rest = pattern.partition("/")
    if first.startswith("$"):
        folders = [machine.expand([first], machine.cwd)] if machine.environ.get(first[1:]) else []
    elif first == "{root}":
        folders = [machine.project]
    elif first:
        folders = draft.manifest.folders(Target(machine, first.strip("{}")))
    else:
        folders = [machine.system_path("/")]
    if "*" not in rest:
        return [folder / rest for folder in folders]
    return [
        folder / name for folder in folders for name in sorted(glob.glob(rest, root_dir=folder))
    ]


def _is_open_to_others(path: Path, draft: Draft) -> bool:
    machine = draft.target.machine
    if machine.os == "windows" or not path.exists():
        return False
    found = path.stat(), path.parent.stat()
    # An image gets its owners when it is packed.
    return any(each.st_mode & 0o022 or (each.st_uid and not machine.root) for each in found)


def _parsed(path: Path, syntax: str, draft: Draft) -> Any:
    if syntax == "ownership":
        return _is_open_to_others(path, draft)
    if document := draft.opened(path):
        return document.value
    try:
        if not (content := read(path)):
            return None
        if syntax == "plist":
            import plistlib

            return plistlib.loads(content)
        return Document(path, content, syntax).value
    except (TimeawareError, ValueError, ExpatError):
        return None  # What we cannot read sets no switch that we could name.


def _from_registry(key: str) -> Any:
    if sys.platform != "win32":
        return None
    import winreg

    try:
        with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, key) as opened:
            return json.loads(winreg.QueryValueEx(opened, "Settings")[0])
    except (OSError, ValueError):
        return None
