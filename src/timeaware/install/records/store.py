"""Finds and reads our records, with those of version 1 in today's form."""

import os
from itertools import count
from pathlib import Path
from typing import Any

from .. import homes, record_format
from ..change import Change, Role, towards
from ..machine import Target, project_key
from ..record_format import BACKUP, FOLDERS, MARKER, RECEIPT, Shape


def load(target: Target, path: Path, shape: Shape) -> dict[str, Any]:
    fields = record_format.parse(path, shape)
    if fields.pop("v", None) != 1 or target.is_system:
        return fields
    if shape is RECEIPT:
        fields |= _project_field(path, fields.get("homes", []))
    former = homes.former(target.machine.home, target.records)
    return {name: _made_portable(name, value, former) for name, value in fields.items()}


def changes(path: Path, fields: dict[str, Any] | None, role: Role = Role.RECEIPT) -> list[Change]:
    return towards(path, record_format.content(fields) if fields else None, role)


def locate(target: Target, folder: Path, pattern: str, shape: Shape) -> Path:
    """The target's record among those that `pattern` matches, whose `*` stands for the key.

    A project's is known by the project that it names, which may have moved with the home.
    """
    if target.scope != "project":
        return folder / pattern.replace("*", target.key)
    owners = {
        path: load(target, path, shape).get("project")
        for path in sorted(folder.glob(pattern.replace("*", "project-*")))
    }
    project = target.about["project"]
    for path, owner in owners.items():
        if owner == project:
            return path
    path, numbers = folder / pattern.replace("*", target.key), count(2)
    while owners.get(path):
        path = folder / pattern.replace("*", f"{target.key}-{next(numbers)}")
    return path


def upgrades(target: Target) -> list[Change]:
    """Rewrites all of version 1. Those that tell where the home was go last."""
    if target.is_system:
        return []
    every = [(path, RECEIPT) for path in target.records.glob("receipts/*.json")]
    every += [(path, BACKUP) for path in target.records.glob("backups/*.json")]
    every += [(path, MARKER) for path in homes.markers(target.install)]
    every += [(target.records / homes.FOLDERS_RECORD, FOLDERS)]
    return [
        change
        for path, shape in every
        if os.path.isfile(path) and record_format.parse(path, shape).get("v") == 1
        for change in changes(path, load(target, path, shape), _role(shape))
    ]


def _role(shape: Shape) -> Role:
    return Role.MARKER if shape is MARKER else Role.RECEIPT


def _project_field(receipt: Path, wired: list[str]) -> dict[str, str]:
    """Version 1 told a receipt's project only by the hash in its name."""
    for folder in wired:
        for above in Path(folder).parents:
            if receipt.stem.endswith(project_key(above)):
                return {"project": str(above)}
    return {}


def _made_portable(name: str, value: Any, home: Path) -> Any:
    if name in ("path", "project", "records"):
        return homes.portable(Path(value), home)
    if name in ("homes", "folders"):
        return [homes.portable(Path(path), home) for path in value]
    if name == "undo":
        return {homes.portable(Path(path), home): undo for path, undo in value.items()}
    return value
