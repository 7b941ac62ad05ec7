"""Settings, in an agent's own files or environment, that turn our hooks or checks off."""

import glob
import os
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from timeaware.formats import values
from timeaware.formats.document import Document
from timeaware.runtime.base.errors import TimeawareError
from timeaware.runtime.base.values import json_object

from ..change import read
from ..finding import Finding
from ..machine import Target
from . import code
from .manifest import Switch
from .wiring import Wiring


def findings(wiring: Wiring, *, situational: bool) -> Iterator[tuple[Switch, Finding]]:
    for switch in wiring.manifest.switch:
        if wiring.target.scope in switch.scopes and switch.situational == situational:
            for where, value in _values(switch, wiring):
                if switch.is_on(value):
                    yield switch, Finding(f"{where}: {switch.problem}", switch.fix)


def agents_files(patterns: list[str], syntax: str, wiring: Wiring) -> dict[Path, Any]:
    """What each file holds, or None. The patterns are as in a switch's `files`."""
    return {
        path: parsed(path, syntax, wiring)
        for pattern in patterns
        for path in _files(pattern, wiring)
    }


def managed_settings(wiring: Wiring) -> str | None:
    """Where managed settings, or unreadable ones, could send a live check to a real provider."""
    for managed in wiring.manifest.managed:
        for path, content in agents_files(managed.files, managed.syntax, wiring).items():
            is_harmless = isinstance(content, dict) and set(content) <= set(managed.harmless)
            if os.path.exists(path) and os.path.getsize(path) and not is_harmless:
                return str(path)
        if managed.registry and _is_in_registry(managed.registry):
            return f"the registry's {managed.registry}"
    return None


def _values(switch: Switch, wiring: Wiring) -> Iterator[tuple[object, Any]]:
    machine = wiring.target.machine
    if switch.variable:
        yield "environment", machine.environ.get(switch.variable)
    sources: dict[object, Any] = {}
    sources.update(agents_files(switch.files, switch.syntax, wiring).items())
    if switch.registry:
        sources[f"HKLM\\{switch.registry}"] = _from_registry(switch.registry)
    for key, (where, source) in product(_keys(switch, machine.project), sources.items()):
        if not _is_excused(switch, source):
            yield where, values.at(source, key)


def _keys(switch: Switch, project: Path) -> Iterator[tuple[str, ...]]:
    """A switch's key path under each of its spellings."""
    spellings = [
        [name.replace("{root}", str(project)) for name in step.split("|")] for step in switch.key
    ]
    return product(*spellings)


def _is_excused(switch: Switch, source: Any) -> bool:
    return any(values.at(source, (name,)) == value for name, value in switch.excused_by.items())


def _files(pattern: str, wiring: Wiring) -> list[Path]:
    machine = wiring.target.machine
    first, _, rest = pattern.partition("/")
    if first.startswith("$"):
        folders = [machine.expand([first], machine.cwd)] if machine.environ.get(first[1:]) else []
    elif first == "{root}":
        folders = [machine.project]
    elif first == "{managed}":
        folders = [wiring.manifest.managed_folder(machine)]
    elif first:
        folders = code.folders(wiring.manifest, Target(machine, first.strip("{}")))
    else:
        folders = [machine.system_path("/")]
    if "*" not in rest:
        return [folder / rest for folder in folders]
    return [
        folder / name for folder in folders for name in sorted(glob.glob(rest, root_dir=folder))
    ]


def _is_open_to_others(path: Path, wiring: Wiring) -> bool:
    machine = wiring.target.machine
    if machine.os == "windows" or not path.exists():
        return False
    found = path.stat(), path.parent.stat()
    # Owners are ignored under --root, since an image gets its owners when it is packed.
    return any(each.st_mode & 0o022 or (each.st_uid and not machine.root) for each in found)


def parsed(path: Path, syntax: str, wiring: Wiring) -> Any:
    if syntax == "ownership":
        return _is_open_to_others(path, wiring)
    if document := wiring.draft.opened(path):
        return document.value
    try:
        if not (content := read(path)):
            return None
        if syntax == "plist":
            return _plist(content)
        return Document(path, content, syntax).value
    except (TimeawareError, ValueError):
        return None  # No switch can be named in a file that cannot be read.


def _plist(content: bytes) -> Any:
    import plistlib
    from xml.parsers.expat import ExpatError

    try:
        return plistlib.loads(content)
    except ExpatError:
        return None


def _from_registry(key: str) -> Any:
    if sys.platform != "win32":
        return None
    import winreg

    try:
        with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, key) as opened:
            return json_object(winreg.QueryValueEx(opened, "Settings")[0])
    except (OSError, TypeError):
        return None


def _is_in_registry(key: str) -> bool:
    if sys.platform != "win32":
        return False
    import winreg

    for hive in winreg.HKEY_LOCAL_MACHINE, winreg.HKEY_CURRENT_USER:
        try:
            winreg.OpenKey(hive, key).Close()
        except FileNotFoundError:
            continue
        except OSError:
            pass  # The key exists, but we may not open it.
        return True
    return False
