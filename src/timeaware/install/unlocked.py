"""Users' own installs that a machine's locks do not reach."""

import os
import sys
from pathlib import Path

from timeaware.runtime import settings
from timeaware.runtime.base import files, paths

from . import release
from .machine import Machine, Target
from .planning import settings_plan

# Only the first release's runtime has this file, and only that one knows no locks.
FIRST_RELEASE = "timeaware_runtime/settings_file.py"


def homes_to_check(target: Target) -> list[Path]:
    """None where nothing is locked."""
    if not target.is_system:
        return []
    is_locked = settings.LOCKED in settings_plan.in_force(target).sources.values()
    return _homes(target.machine) if is_locked else []


def ignores_locks(home: Path) -> bool:
    install = home / paths.USER_INSTALL
    if not os.access(install / release.LAUNCHER, os.R_OK):
        return False
    launcher = files.read(str(install / release.LAUNCHER), 2**16) or b""
    runtime = release.RUNTIME.search(launcher.decode(errors="replace"))
    return runtime is not None and os.path.exists(install / runtime[0] / FIRST_RELEASE)


def _homes(machine: Machine) -> list[Path]:
    """The usual folders too, since a directory service may not list its accounts."""
    usual = [machine.system_path(name) for name in ("/home", "/Users")]
    found = {home for folder in usual if os.access(folder, os.R_OK) for home in folder.glob("*")}
    if sys.platform != "win32" and not machine.root:
        import pwd

        found |= {Path(account.pw_dir) for account in pwd.getpwall()}
    return sorted(home for home in found if os.path.isdir(home))
