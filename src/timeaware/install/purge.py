"""What `uninstall --purge` also deletes. By name, since `state_dir` may hold other things too."""

import re
from pathlib import Path

from timeaware.runtime import settings
from timeaware.runtime.base import files, paths
from timeaware.runtime.store import sessions

from .change import Change, Role, files_under
from .machine import Target

STATE_FILES = re.compile(
    rf"sessions/\.?{sessions.NAME}\.(json|jsonl|jsonl\.gz|lock)({re.escape(files.TEMPORARY)})?"
    r"|agents/\w+\.(fired|spoke)|(errors|debug)\.log(\.1)?|upkeep"
)


def state_folders(target: Target) -> set[Path]:
    if target.is_system:
        return set()  # State is each user's own.
    in_use = map(Path, settings.state_folders(paths.SYSTEM_INSTALL))
    return {target.machine.home / paths.USER_STATE, *in_use}


def changes(target: Target) -> list[Change]:
    found = [target.settings] if target.settings.exists() else []
    for folder in sorted(state_folders(target)):
        nearby = [
            *folder.glob("*"),
            *files_under(folder / "sessions"),
            *files_under(folder / "agents"),
        ]
        found += [
            path for path in nearby if STATE_FILES.fullmatch(path.relative_to(folder).as_posix())
        ]
    found += files_under(target.records / "backups") + files_under(target.records / "receipts")
    return [Change(path, b"", None, Role.DATA) for path in found]
