"""Remembers the folders that we made, so that uninstall leaves none of them behind."""

from collections.abc import Iterable
from pathlib import Path

from timeaware.runtime.base import paths

from .. import record_format
from ..change import Change
from ..machine import Target
from ..record_format import FOLDERS


def missing(wanted: Iterable[Path]) -> set[Path]:
    named = {(path.resolve() if path.is_symlink() else path).parent for path in wanted}
    parents = {folder.resolve() for folder in named}
    around = {folder for parent in parents for folder in (parent, *parent.parents)}
    return {folder for folder in around if not folder.exists()}


def hooks_will_make(target: Target) -> set[Path]:
    """The missing folders above the hook's state, which setup does not make on macOS or Windows."""
    return set() if target.is_system else missing([target.machine.home / paths.USER_STATE])


def made(target: Target) -> set[Path]:
    listed = target.stored.load(record(target), FOLDERS).get("folders", [])
    return set(map(target.from_portable, listed))


def changes(target: Target, folders: set[Path]) -> list[Change]:
    root = target.machine.root
    around_image = {root, *root.parents} if root else set()
    listed = {target.portable(folder) for folder in folders - around_image}
    return record_format.changes(record(target), {"folders": sorted(listed)} if listed else None)


def worth_remembering(target: Target, folders: set[Path]) -> set[Path]:
    """The folders to keep on record: none once nothing of ours is left for a purge to remove."""
    kept = set(target.records.iterdir()) - {record(target), target.lock}
    if not (kept or target.settings.exists()):
        return set()
    return set(filter(Path.exists, folders)) | hooks_will_make(target)


def record(target: Target) -> Path:
    return target.records / record_format.FOLDERS_FILE
