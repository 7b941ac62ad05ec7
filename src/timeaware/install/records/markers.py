"""Markers say who needs the runtime. They lie beside it, so they outlast a lost receipt."""

import os
from pathlib import Path

from timeaware.runtime.base import paths

from .. import homes
from ..change import Change, Role
from ..machine import Target
from ..record_format import MARKER
from . import store


def path_of(target: Target, agent: str) -> Path:
    folder = Path(paths.users_folder(str(target.install), agent))
    return store.locate(target, folder, "*", MARKER)


def changes(target: Target, agent: str, *, wanted: bool) -> list[Change]:
    fields = {"records": target.portable(target.records), **target.about}
    return store.changes(path_of(target, agent), fields if wanted else None, Role.MARKER)


def in_force(target: Target) -> list[Path]:
    """A deleted project needs no runtime."""
    projects = {
        path: store.load(target, path, MARKER).get("project")
        for path in homes.markers(target.install)
    }
    return [
        path
        for path, project in projects.items()
        if project is None or os.path.isdir(target.from_portable(project))
    ]
