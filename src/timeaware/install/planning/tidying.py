"""What a plan leaves to clear away: folders that it empties, and files of a killed run."""

import os
from collections.abc import Iterator
from pathlib import Path

from timeaware.runtime.base import files, paths
from timeaware.runtime.store import names

from ..agents import code
from ..change import Role, files_under
from ..machine import Target
from ..records import folders
from .agent_plan import AgentPlan
from .plan import Plan


def vacated(plan: Plan) -> set[Path]:
    """Folders to remove if they are empty, whether or not we remember making them."""
    target = plan.request.target
    found = {Path(parent) for own in _own(target) for parent, _, _ in os.walk(own)}
    if plan.purging:
        found.add(target.settings.parent)
        found |= _of_state(plan)
    for agent in plan.agents:
        found |= set(_in_agents_folder(agent, removing=agent.is_leaving))
    return found


def leftovers(plan: Plan) -> list[Path]:
    """Temporary files of a run that was killed."""
    target = plan.request.target
    written = [
        folders.record(target),
        *(path for agent in plan.agents for path in agent.wiring.draft.touched),
    ]
    found = [Path(files.temporary_name(os.path.realpath(path))) for path in written]
    found += [path for own in _own(target) for path in files_under(own)]
    return [path for path in found if path.name.endswith(files.TEMPORARY) and os.path.exists(path)]


def is_needed(plan: Plan) -> bool:
    """After a killed run, there may be no file left to change but still something to clear away."""
    target = plan.request.target
    if target.lock.exists() or leftovers(plan):
        return True
    candidates = filter(Path.is_dir, vacated(plan) | folders.made(target))
    return plan.removing and any(not any(folder.iterdir()) for folder in candidates)


def _of_state(plan: Plan) -> set[Path]:
    """The state folders to remove after a purge. In a `state_dir`, only those that held ours."""
    from . import purge  # Late, since it loads the runtime's store.

    target = plan.request.target
    if target.is_system:
        return set()
    usual = target.machine.home / paths.USER_STATE
    emptied = {change.path.parent for change in plan.shared if change.role is Role.DATA}
    inner = {folder for folder in emptied if folder.name in names.FOLDERS}
    for project in (found for folder in emptied for found in purge.project_around(folder)):
        inner |= {project.parent, *(Path(parent) for parent, _, _ in os.walk(project))}
    own = [] if usual.is_symlink() else [Path(parent) for parent, _, _ in os.walk(usual)]
    return {*own, *inner}


def _in_agents_folder(agent: AgentPlan, *, removing: bool) -> Iterator[Path]:
    """Yields the folders around our deleted files that are named for timeaware.

    A teammate's setup may have made those. With the receipt lost, any folder there may be ours.
    """
    draft, target = agent.wiring.draft, agent.wiring.target
    deleted = [
        change.path for change in agent.changes if change.role >= Role.FILE and change.after is None
    ]
    if not deleted:
        return
    lost_receipt = removing and not draft.receipt.homes
    remembered = map(target.from_portable, draft.receipt.homes)
    for home in [*code.folders(agent.wiring.manifest, target), *remembered]:
        for path in (path for path in deleted if path.is_relative_to(home)):
            for inner in path.relative_to(home).parents[:-1]:
                is_theirs = target.portable(home / inner) in draft.receipt.found_empty
                if not is_theirs and ("timeaware" in inner.parts or lost_receipt):
                    yield home / inner


def _own(target: Target) -> list[Path]:
    return [target.install, target.records / "receipts", target.backups]
