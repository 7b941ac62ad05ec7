"""Finds other tools that also tell the model the time. We name them, and never remove them."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from timeaware.runtime.base.errors import TimeawareError

from ..change import read
from ..finding import Finding
from . import code
from .wiring import Wiring


class Rival(NamedTuple):
    name: str
    equivalent: str
    command: str = ""  # part of a hook's command
    plugin: str = ""  # in plugins.enabled
    package: str = ""  # in settings.json
    files: tuple[str, ...] = ()  # in the agent's folder


RIVALS = (
    Rival("time-awareness-hook", "--set preset=glance", command="time-awareness-hook"),
    Rival(
        "chronos",
        "--set preset=detailed --set check_in=15m",
        command="chronos/scripts",
        files=("skills/chronos", "rules/chronos.mdc"),
    ),
    Rival("time_awareness", "--set preset=every-turn", plugin="time_awareness"),
    Rival("time-gap", "--set preset=gaps", plugin="time-gap"),
    Rival(
        "pi-time-context",
        "--set preset=sparse",
        package="@sevten/pi-time-context",
        files=("pi-time-context.json",),
    ),
)


def findings(wiring: Wiring) -> Iterator[Finding]:
    folders = code.folders(wiring.manifest, wiring.target)
    for rival in RIVALS:
        if steps := [*_in_configs(rival, wiring), *_in_folders(rival, folders)]:
            ours = f"Our equivalent: timeaware setup {rival.equivalent}"
            fix = f"To remove it, {' and '.join(steps)}. {ours}"
            yield Finding(f"{rival.name} also tells the model the time", fix)


def _in_configs(rival: Rival, wiring: Wiring) -> Iterator[str]:
    for document in wiring.draft.documents.values():
        if rival.command and rival.command in str(document.get("hooks")).replace("\\\\", "/"):
            yield f"delete its hooks from {document.path}"
        enabled = document.get("plugins", "enabled")
        if rival.plugin and isinstance(enabled, list) and rival.plugin in enabled:
            yield f"take it off plugins.enabled in {document.path}"


def _in_folders(rival: Rival, folders: list[Path]) -> Iterator[str]:
    for folder in folders:
        if rival.package and rival.package.encode() in _settings(folder):
            yield f"take {rival.package} out of {folder / 'settings.json'}"
        yield from (
            f"delete {folder / name}" for name in rival.files if os.path.exists(folder / name)
        )


def _settings(folder: Path) -> bytes:
    try:
        return read(folder / "settings.json") or b""
    except TimeawareError:
        return b""  # A hint is no reason to fail a setup.
