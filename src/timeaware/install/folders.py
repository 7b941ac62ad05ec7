"""Remembers the folders that we made, so that uninstall leaves none of them behind."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from timeaware.runtime import files

from . import purge
from .change import Change, Role, files_under, towards
from .machine import Target
from .plan import Plan
from .receipt import read_record, record


def missing(paths: Iterable[Path]) -> set[Path]:
    parents = {path.resolve().parent for path in paths}
    return {
        folder for parent in parents for folder in (parent, *parent.parents) if not folder.exists()
    }


def made(target: Target) -> set[Path]:
    saved = read_record(_record(target)).get("folders")
    return (
        {target.from_portable(str(folder)) for folder in saved}
        if isinstance(saved, list)
        else set()
    )


def changes(target: Target, folders: set[Path]) -> list[Change]:
    root = target.machine.root
    listed = sorted(target.portable(f) for f in folders if not (root and root.is_relative_to(f)))
    return towards(_record(target), record({"folders": listed}) if listed else None, Role.RECEIPT)


def vacated(plan: Plan) -> set[Path]:
    """Folders to remove if they are empty, whether or not we remember making them."""
    target = plan.request.target
    own = [target.install, target.records / "receipts", target.records / "backups"]
    folders = {Path(parent) for folder in own for parent, _, _ in os.walk(folder)}
    if plan.purging:
        folders.add(target.settings.parent)
        folders |= {
            f / name for f in purge.state_folders(target) for name in ("sessions", "agents")
        }
        folders |= {f for f in purge.state_folders(target) if f.name == "timeaware"}
    for agent in plan.agents if plan.removing else ():
        homes = agent.draft.manifest.folders(target) if agent.supported else []
        lost_receipt = agent.changes and not agent.draft.receipt.homes
        for path in agent.draft.touched:
            for home in (home for home in homes if path.is_relative_to(home)):
                inner = path.relative_to(home).parents[:-1]
                folders |= {home / f for f in inner if "timeaware" in f.parts or lost_receipt}
    return folders


def leftovers(plan: Plan) -> list[Path]:
    """Temporary files of a run that was killed."""
    target = plan.request.target
    touched = [path for agent in plan.agents for path in agent.draft.touched]
    beside = [Path(files.temporary_name(os.path.realpath(path))) for path in touched]
    own = (
        files_under(target.install)
        + files_under(target.records / "receipts")
        + files_under(target.records / "backups")
    )
    own.append(Path(files.temporary_name(str(_record(target)))))
    return [
        path
        for path in beside + own
        if path.name.endswith(".timeaware-tmp") and os.path.exists(path)
    ]


def need_tidying(plan: Plan) -> bool:
    """After a killed run, there may be no file left to change but still something to clear away."""
    empty = (
        folder
        for folder in vacated(plan) | made(plan.request.target)
        if folder.is_dir() and not any(folder.iterdir())
    )
    stale_lock = (plan.request.target.records / "setup.lock").exists()
    return stale_lock or bool(leftovers(plan)) or (plan.removing and any(empty))


def is_all_that_is_left(target: Target, lock: Path) -> bool:
    return set(target.records.iterdir()) <= {_record(target), lock}


def remove_empty(folders: set[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):  # Not empty, or gone.
            folder.rmdir()


def _record(target: Target) -> Path:
    return target.records / "folders.json"
