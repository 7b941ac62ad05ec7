"""Plans the copy of the runtime that hooks run from, with the launcher that starts it."""

import hashlib
import io
import os
from functools import cache
from pathlib import Path

from timeaware import resources
from timeaware.runtime.base import clock

from .. import release
from ..change import Change, Role, files_under, towards
from ..machine import Target
from . import scripts
from .scripts import PACKAGE

ZONE_DATABASES = ("/usr/share/zoneinfo/UTC", "/usr/lib/zoneinfo/UTC", "/etc/zoneinfo/UTC")


def runtime_folder(target: Target) -> Path:
    """The runtime's folder, named for its content so that no hook sees two versions mixed."""
    zones = _runtime_files(target.machine.os).get(clock.BUNDLED_ZONES)
    suffix = f"-{hashlib.sha256(zones).hexdigest()[:6]}" if zones else ""
    return target.install / f"{release.runtime_name()}{suffix}"


def install(target: Target, python: str) -> list[Change]:
    name = runtime_folder(target).name
    changes, package = [], target.install / name / PACKAGE
    for relative, content in _runtime_files(target.machine.os).items():
        changes += towards(package / relative, content, Role.RUNTIME)
    # Hooks may be running from the copy that the launcher names now, so it stays for one upgrade.
    launcher = target.stored.launcher()
    if name not in launcher:
        for old in target.install.glob("runtime-*"):
            if old.name != name and old.name not in launcher:
                changes += _deletions(old)
    return changes + scripts.changes(target, python, name)


def remove(target: Target) -> list[Change]:
    changes = scripts.deletions(target)
    for folder in [*target.install.glob("runtime-*"), target.install / "users"]:
        changes += _deletions(folder)
    return changes


@cache
def _runtime_files(operating_system: str) -> dict[str, bytes]:
    sources = dict(resources.runtime_sources())
    if operating_system == "windows" or not any(map(os.path.exists, ZONE_DATABASES)):
        sources[clock.BUNDLED_ZONES] = _zone_archive()
    return sources


def _zone_archive() -> bytes:
    """The tzdata package as one importable file, with the same bytes every time."""
    import zipfile

    import tzdata

    folder, content = Path(tzdata.__file__).parent, io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path in files_under(folder):
            if path.suffix != ".pyc":
                name = path.relative_to(folder.parent).as_posix()
                archive.writestr(zipfile.ZipInfo(name), path.read_bytes())
    return content.getvalue()


def _deletions(folder: Path) -> list[Change]:
    return [change for path in files_under(folder) for change in towards(path, None, Role.RUNTIME)]
