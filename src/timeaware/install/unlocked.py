"""Users' own installs that a machine's locks do not reach."""

import os
import sys
from pathlib import Path

from timeaware.runtime import settings
from timeaware.runtime.base import paths

from . import release
from .machine import Machine, Target
from .planning import settings_plan

# Only release 0.1 has this file in its runtime, and only 0.1 ignores locks.
FIRST_RELEASE = "timeaware_runtime/settings_file.py"


def homes_to_check(target: Target) -> list[Path]:
    """Every user's home, or an empty list where no setting is locked."""
    if not target.is_system:
        return []
    is_locked = settings.LOCKED in settings_plan.in_force(target).sources.values()
    return _homes(target.machine) if is_locked else []


def ignores_locks(home: Path) -> bool:
    install = home / paths.USER_INSTALL
    runtime = release.RUNTIME.search(release.script_text(str(install / release.LAUNCHER)))
    return runtime is not None and os.path.exists(install / runtime[0] / FIRST_RELEASE)


def _homes(machine: Machine) -> list[Path]:
    """The accounts' homes, and the usual folders too: a directory service may list no accounts."""
    usual = [machine.system_path(name) for name in ("/home", "/Users")]
    found = {home for folder in usual if os.access(folder, os.R_OK) for home in folder.glob("*")}
    if sys.platform != "win32" and not machine.root:
        import pwd

        found |= {Path(account.pw_dir) for account in pwd.getpwall()}
    return sorted(home for home in found if os.path.isdir(home))
