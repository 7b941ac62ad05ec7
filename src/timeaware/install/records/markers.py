"""Markers say who needs the runtime. They lie beside it, so they outlast a lost receipt."""

import os
from pathlib import Path

from timeaware.runtime.base import paths

from .. import record_format
from ..change import Change, Role
from ..machine import Target
from ..record_format import MARKER


def path_of(target: Target, agent: str) -> Path:
    folder = Path(paths.users_folder(str(target.install), agent))
    return target.own_record(folder, "*", MARKER)


def changes(target: Target, agent: str, *, wanted: bool) -> list[Change]:
    fields = {"records": target.portable(target.records), **target.about}
    return record_format.changes(path_of(target, agent), fields if wanted else None, Role.MARKER)


def in_force(target: Target) -> list[Path]:
    """The markers that still count. A deleted project's does not."""
    projects = {
        path: target.stored.load(path, MARKER).get("project") for path in target.stored.markers()
    }
    return [
        path
        for path, project in projects.items()
        if project is None or os.path.isdir(target.from_portable(project))
    ]
