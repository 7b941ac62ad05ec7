"""Copies of configs as they were before a change. For people: uninstall never uses one."""

import os
import time
from pathlib import Path
from typing import NamedTuple

from timeaware.runtime.base import clock

from .. import record_format
from ..change import Change, Role, files_under
from ..machine import Machine, Target


class Backup(NamedTuple):
    id: str
    path: Path
    created_at: str
    reason: str
    mode: int
    copy: Path
    target: Target


def listed(machine: Machine) -> list[Backup]:
    """The user's backups, and the machine's where they can be read. Newest first."""
    found = []
    for target in Target(machine, "user"), Target(machine, "system"):
        folder = target.backups
        for about in folder.glob("*.json") if os.access(folder, os.R_OK) else ():
            saved = target.stored.load(about, record_format.BACKUP)
            copy = about.with_suffix(".bak")
            if saved.keys() == record_format.BACKUP.keys() and copy.is_file():
                saved["path"] = target.from_portable(saved["path"])
                found.append(Backup(about.stem, copy=copy, target=target, **saved))
    return sorted(found, key=lambda backup: backup.created_at, reverse=True)


def deletions(target: Target) -> list[Change]:
    """Deletes every file in the backups folder, since a damaged one may still hold a key."""
    return [Change(path, b"", None, Role.DATA) for path in files_under(target.backups)]


def changes(target: Target, change: Change, reason: str) -> list[Change]:
    now = time.time()
    name = time.strftime("%Y%m%d-%H%M%S-", time.localtime(now)) + os.urandom(3).hex()
    stem = target.backups / name
    about = {
        "path": target.portable(change.path),
        "created_at": clock.utc(now),
        "reason": reason,
        "mode": change.path.stat().st_mode & 0o777,
    }
    return [
        Change(stem.with_suffix(".bak"), None, change.before, Role.RECEIPT, 0o600),
        Change(stem.with_suffix(".json"), None, record_format.content(about), Role.RECEIPT, 0o600),
    ]
