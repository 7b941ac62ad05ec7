"""Puts a backup back, or deletes them all."""

from timeaware.runtime.base.errors import TimeawareError, usage_error

from . import writer
from .change import Change, Role, read, why_unwritable
from .machine import Machine, Target
from .records import backups
from .records.backups import Backup


def find(machine: Machine, start_of_id: str) -> Backup:
    matching = [backup for backup in backups.listed(machine) if backup.id.startswith(start_of_id)]
    if len(matching) != 1:
        problem = f"{len(matching) or 'no'} backups match {start_of_id!r}"
        raise usage_error(problem, "`timeaware backups` lists them.")
    return matching[0]


def plan(backup: Backup) -> Change | None:
    """The change that restores a backup, or None if the file is the same already."""
    backup.target.check_usable()
    backup.target.check_not_in_git(backup.path)
    before, after = read(backup.path), backup.copy.read_bytes()
    if before == after:
        return None
    if problem := why_unwritable(backup.path):
        raise TimeawareError(problem, f"The backup is at {backup.copy}.", backup.path)
    return Change(backup.path, before, after, Role.CONFIG, backup.mode, back_up=before is not None)


def apply(backup: Backup, change: Change) -> None:
    with writer.exclusive(backup.target):
        writer.back_up(backup.target, change, "restore")
        writer.write(change)


def delete_backups(target: Target) -> None:
    with writer.exclusive(target):
        writer.write_all(backups.deletions(target))
