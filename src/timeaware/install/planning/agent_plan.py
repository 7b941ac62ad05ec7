"""Plans the changes to one agent's files."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from timeaware.runtime.base.errors import TimeawareError, explained

from .. import agents
from ..agents import manifest, switches
from ..change import Change
from ..edits.draft import Draft
from ..machine import Target
from ..records import markers, receipt
from ..records.receipt import Receipt
from ..request import Request


@dataclass
class AgentPlan:
    draft: Draft
    changes: list[Change] = field(default_factory=list)
    error: TimeawareError | None = None
    was_wired: bool = False
    needs_runtime: bool = False

    @property
    def id(self) -> str:
        return self.draft.manifest.id

    @property
    def supported(self) -> bool:
        return self.draft.manifest.supports(self.draft.target)


def add(agent: str, request: Request) -> AgentPlan:
    return _attempt(_add, agent, request)


def remove(agent: str, request: Request) -> AgentPlan:
    return _attempt(_remove, agent, request)


def _attempt(fill: Callable[[AgentPlan, Request], None], agent: str, request: Request) -> AgentPlan:
    """One agent's refusal does not stop the others."""
    draft = Draft(manifest.load(agent), request.target, Receipt(), request.force, request.trust)
    plan = AgentPlan(draft)
    try:
        if plan.supported:
            draft.receipt = receipt.load(request.target, agent)
            marker = markers.path_of(request.target, agent)
            plan.was_wired = bool(draft.receipt.homes) or marker.exists()
            fill(plan, request)
    except (TimeawareError, OSError) as error:
        plan.error = explained(error)
        plan.changes, plan.needs_runtime = [], False
    except RuntimeError as error:  # How Path.resolve reports a loop of links, before Python 3.13.
        plan.error = TimeawareError(str(error), "Mend the link and run this again.")
    return plan


def _add(plan: AgentPlan, request: Request) -> None:
    draft, target, saved = plan.draft, request.target, plan.draft.receipt
    skill_only = saved.skill_only if request.skill_only is None else request.skill_only
    draft.removing = skill_only
    folders = _folders(draft, request)
    for folder in folders:
        for edit in draft.manifest.edits(target.scope):
            (edit.remove if skill_only and not edit.is_skill else edit.add)(draft, folder)
        _finish(draft, folder)
    plan.needs_runtime = draft.manifest.has_hooks(target.scope) and not skill_only
    if plan.needs_runtime:
        _note_switches(draft)
    plan.changes = draft.changes()
    if not request.only_looking:
        draft.check_writable(plan.changes)
    plan.changes += markers.changes(target, plan.id, wanted=plan.needs_runtime)
    if plan.changes or saved.declined or saved.skill_only != skill_only:
        homes = list(dict.fromkeys([*saved.homes, *map(target.portable, folders)]))
        undo = {} if skill_only else saved.undo
        found_empty = sorted({*saved.found_empty, *_found_empty(plan, folders)})
        updated = Receipt(homes, undo, skill_only, found_empty=found_empty)
        plan.changes += receipt.changes(target, plan.id, updated)


def _remove(plan: AgentPlan, request: Request) -> None:
    draft, target = plan.draft, request.target
    draft.removing = True
    remembered = map(target.from_portable, draft.receipt.homes)
    for folder in _distinct(target, [*draft.manifest.folders(target), *remembered]):
        for edit in draft.manifest.edits(target.scope):
            edit.remove(draft, folder)
        _finish(draft, folder)
    plan.changes = draft.changes()
    draft.check_writable(plan.changes)
    plan.changes += markers.changes(target, plan.id, wanted=False)
    # Removed by name, it stays out of a later bare setup.
    by_name = bool(request.named) and not request.purge
    declined = by_name and bool(plan.changes or draft.receipt.declined)
    plan.changes += receipt.changes(target, plan.id, Receipt(declined=declined))


def _folders(draft: Draft, request: Request) -> list[Path]:
    """Today's folders, and those in the receipt, which today's environment may not name."""
    remembered = list(filter(Path.is_dir, map(draft.target.from_portable, draft.receipt.homes)))
    current = draft.manifest.folders(draft.target)
    if remembered and not request.named:
        current = list(filter(Path.exists, current))
    return _distinct(draft.target, current + remembered)


def _distinct(target: Target, folders: list[Path]) -> list[Path]:
    """A home behind a link has two spellings. Each folder is taken once, in its first."""
    first: dict[str, Path] = {}
    for folder in folders:
        first.setdefault(target.portable(folder), folder)
    return list(first.values())


def _found_empty(plan: AgentPlan, folders: list[Path]) -> Iterator[str]:
    """Folders in which we are about to make the only file. Uninstall must leave those."""
    for change in plan.changes:
        for folder in change.path.parents if change.before is None else ():
            is_inner = any(home in folder.parents for home in folders)
            if not is_inner or any(names for _, _, names in os.walk(folder)):
                break
            if folder.is_dir():
                yield plan.draft.target.portable(folder)


def _note_switches(draft: Draft) -> None:
    for switch, finding in switches.findings(draft, situational=False):
        if switch.refuses:
            raise TimeawareError(finding.problem, finding.fix)
        draft.obstacles.append(finding)


def _finish(draft: Draft, folder: Path) -> None:
    if finish := agents.function(draft.manifest.id, "finish"):
        finish(draft, folder)
