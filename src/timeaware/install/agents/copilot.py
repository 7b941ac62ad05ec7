"""Names what Copilot's sandbox (1.0.102) lacks for hooks, which run inside it. Changes nothing."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from timeaware.formats import values
from timeaware.runtime import settings
from timeaware.runtime.base import paths

from ..finding import Finding
from ..launcher import scripts
from . import switches
from .code import Code
from .wiring import Wiring

SETTINGS = ["{user}/settings.json", "{project}/copilot/settings*.json"]
POLICY = "{managed}/managed-settings.json"
FILESYSTEM = ("sandbox", "userPolicy", "filesystem")
LINUX_PROGRAMS = ("bwrap", "slirp4netns")


def diagnose(wiring: Wiring) -> Iterator[Finding]:
    files = switches.agents_files([*SETTINGS, POLICY], "json5", wiring)
    enabling = [path for path, held in files.items() if values.at(held, ("sandbox", "enabled"))]
    if not enabling:
        return
    sandbox = f"{enabling[0]}: Copilot's sandbox is on"
    if missing := " and ".join(_missing_programs(wiring)):
        yield Finding(f"{sandbox}, and can start no hook without {missing}", f"Install {missing}.")
    state = Path(settings.load("copilot", str(wiring.target.install)).state_folder)
    if lines := _lines_to_add(wiring, state, list(files.values())):
        fix = f"To allow them, add to {'.'.join(FILESYSTEM)} in {next(iter(files))}:"
        yield Finding(f"{sandbox}, and hides our folders from the hook", f"{fix}\n{lines}")
    if not state.is_dir():
        yield Finding(f"{sandbox}, and shares only folders that exist", f"Make the folder {state}")


def _missing_programs(wiring: Wiring) -> list[str]:
    machine = wiring.target.machine
    if machine.os != "linux":
        return []
    search = machine.environ.get("PATH")
    return [program for program in LINUX_PROGRAMS if not shutil.which(program, path=search)]


def _lines_to_add(wiring: Wiring, state: Path, configs: list[Any]) -> str:
    writable = _listed(configs, "readwritePaths")
    readable = writable + _listed(configs, "readonlyPaths")
    lacking = {
        "readonlyPaths": _outside(readable, _folders_read(wiring)),
        "readwritePaths": _outside(writable, [state]),
    }
    return ",\n".join(
        f'"{key}": {json.dumps(folders, ensure_ascii=False)}'
        for key, folders in lacking.items()
        if folders
    )


def _folders_read(wiring: Wiring) -> list[Path]:
    """The folders that the hook reads: its install, the user's settings and its Python."""
    folders = [wiring.target.install, Path(paths.user_settings()).parent]
    if python := scripts.recorded_python(wiring.target):
        for program in Path(python), Path(python).resolve():
            home = program.parent.parent if program.parent.name == "bin" else program.parent
            if home not in (Path("/"), Path("/usr")):
                folders.append(home)
    return [folder for folder in dict.fromkeys(folders) if folder.is_dir()]


def _listed(configs: list[Any], key: str) -> list[Path]:
    lists = (values.at(config, (*FILESYSTEM, key)) for config in configs)
    return [Path(str(item)) for items in lists if isinstance(items, list) for item in items]


def _outside(allowed: list[Path], folders: list[Path]) -> list[str]:
    return [str(folder) for folder in folders if not any(map(folder.is_relative_to, allowed))]


CODE = Code(diagnose=diagnose)
