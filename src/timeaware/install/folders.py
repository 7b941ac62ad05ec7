"""Remembers the folders that we made, so that uninstall leaves none of them behind."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from timeaware.runtime.base import files

from . import purge
from .agent_plan import AgentPlan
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
    listed = saved if isinstance(saved, list) else []
    return {target.from_portable(str(folder)) for folder in listed}


def changes(target: Target, folders: set[Path]) -> list[Change]:
    root = target.machine.root
    listed = sorted(target.portable(f) for f in folders if not (root and root.is_relative_to(f)))
    return towards(_record(target), record({"folders": listed}) if listed else None, Role.RECEIPT)


def vacated(plan: Plan) -> set[Path]:
    """Folders to remove if they are empty, whether or not we remember making them."""
    target = plan.request.target
    folders = {Path(parent) for own in _own(target) for parent, _, _ in os.walk(own)}
    if plan.purging:
        folders.add(target.settings.parent)
        for state in purge.state_folders(target):
            folders |= {state / "sessions", state / "agents"}
            folders |= {state} if state.name == "timeaware" else set()
    if plan.removing:
        folders |= {folder for agent in plan.agents for folder in _in_agents_folder(agent)}
    return folders


def leftovers(plan: Plan) -> list[Path]:
    """Temporary files of a run that was killed."""
    target = plan.request.target
    written = [_record(target), *(path for agent in plan.agents for path in agent.draft.touched)]
    found = [Path(files.temporary_name(os.path.realpath(path))) for path in written]
    found += [path for own in _own(target) for path in files_under(own)]
    return [path for path in found if path.name.endswith(files.TEMPORARY) and os.path.exists(path)]


def need_tidying(plan: Plan) -> bool:
    """After a killed run, there may be no file left to change but still something to clear away."""
    target = plan.request.target
    if target.lock.exists() or leftovers(plan):
        return True
    candidates = filter(Path.is_dir, vacated(plan) | made(target))
    return plan.removing and any(not any(folder.iterdir()) for folder in candidates)


def worth_remembering(target: Target, folders: set[Path]) -> set[Path]:
    """None, once the record of them is all that would keep our own folder in being."""
    alone = set(target.records.iterdir()) <= {_record(target), target.lock}
    return set() if alone else set(filter(Path.exists, folders))


def _in_agents_folder(agent: AgentPlan) -> Iterator[Path]:
    """Those named for us. With the receipt lost, any that held our files may be ours."""
    draft = agent.draft
    lost_receipt = agent.changes and not draft.receipt.homes
    for home in draft.manifest.folders(draft.target) if agent.supported else ():
        for path in (path for path in draft.touched if path.is_relative_to(home)):
            inner = path.relative_to(home).parents[:-1]
            yield from (home / f for f in inner if "timeaware" in f.parts or lost_receipt)


def _own(target: Target) -> list[Path]:
    return [target.install, target.records / "receipts", target.records / "backups"]


def _record(target: Target) -> Path:
    return target.records / "folders.json"
