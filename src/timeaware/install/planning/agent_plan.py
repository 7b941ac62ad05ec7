"""Plans the changes to one agent's files."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from timeaware import __version__
from timeaware.runtime.base.errors import TimeawareError, explained
from timeaware.runtime.settings import LARGEST_FILE

from ..agents import code, manifest, subfolders, switches
from ..agents.manifest import Manifest
from ..agents.wiring import Wiring
from ..change import LARGEST_WITH_OURS, Change
from ..edits import File, Hooks
from ..edits.draft import Draft
from ..finding import Finding, Findings
from ..machine import Target
from ..records import markers, receipt
from ..records.receipt import Receipt
from ..request import Request
from . import draft_changes, status_line


@dataclass
class AgentPlan:
    wiring: Wiring
    changes: list[Change] = field(default_factory=list)
    findings: Findings = field(default_factory=Findings)
    error: TimeawareError | None = None
    was_wired: bool = False
    needs_runtime: bool = False
    is_leaving: bool = False

    @property
    def id(self) -> str:
        return self.wiring.manifest.id

    @property
    def supported(self) -> bool:
        return self.wiring.manifest.supports(self.wiring.target)


def add(agent: str, request: Request) -> AgentPlan:
    return _attempt(_add, agent, request)


def remove(agent: str, request: Request) -> AgentPlan:
    return replace(_attempt(_remove, agent, request), is_leaving=True)


def _attempt(
    make: Callable[[Manifest, Request], AgentPlan], agent: str, request: Request
) -> AgentPlan:
    """Makes an agent's plan, keeping any error in it so that the other agents go on."""
    about = manifest.load(agent)
    untouched = Wiring(about, Draft(request.target, Receipt()))
    try:
        return make(about, request) if about.supports(request.target) else AgentPlan(untouched)
    except (TimeawareError, OSError) as error:
        return AgentPlan(untouched, error=explained(error))
    except RuntimeError as error:  # How Path.resolve reports a loop of links, before Python 3.13.
        return AgentPlan(
            untouched, error=TimeawareError(str(error), "Mend the link and run this again.")
        )


def _add(about: Manifest, request: Request) -> AgentPlan:
    target = request.target
    saved = receipt.load(target, about.id)
    skill_only = saved.skill_only if request.skill_only is None else request.skill_only
    draft = Draft(target, saved, request.force, LARGEST_WITH_OURS if skill_only else LARGEST_FILE)
    draft.has_consent = request.trust
    plan = AgentPlan(Wiring(about, draft, with_hooks=not skill_only))
    plan.was_wired = bool(saved.homes) or markers.path_of(target, about.id).exists()
    plan.needs_runtime = about.has_hooks(target.scope) and not skill_only
    folders = _folders(plan.wiring, request)
    _edit(plan, folders, request, with_skill=True)
    if plan.needs_runtime:
        plan.findings.obstacles += _switches(plan.wiring)
        if not request.read_only:
            plan.findings.warnings += filter(None, [subfolders.limit(plan.wiring)])
    plan.changes = draft_changes.changes(draft)
    if not request.read_only:
        draft_changes.check_writable(plan.wiring, folders, plan.changes)
    plan.changes += markers.changes(target, plan.id, wanted=plan.needs_runtime)
    kept = _next_receipt(plan, folders, request)
    has_new_choice = (saved.skill_only, saved.status_line) != (kept.skill_only, kept.status_line)
    if plan.changes or saved.declined or has_new_choice:
        plan.changes += receipt.changes(target, plan.id, kept)
    return plan


def _remove(about: Manifest, request: Request) -> AgentPlan:
    target = request.target
    saved = receipt.load(target, about.id)
    draft = Draft(target, saved, request.force, is_leaving=True)
    plan = AgentPlan(Wiring(about, draft, with_hooks=False))
    remembered = map(target.from_portable, saved.homes)
    folders = _distinct(target, [*code.folders(about, target), *remembered])
    _edit(plan, folders, request, with_skill=False)
    plan.changes = draft_changes.changes(draft)
    if not request.read_only:
        draft_changes.check_writable(plan.wiring, folders, plan.changes)
    plan.changes += markers.changes(target, plan.id, wanted=False)
    # An agent that was removed by name stays out of a later bare setup.
    by_name = bool(request.named) and not request.purge
    declined = by_name and bool(plan.changes or saved.declined)
    plan.changes += receipt.changes(target, plan.id, Receipt(declined=declined))
    return plan


def _edit(plan: AgentPlan, folders: list[Path], request: Request, *, with_skill: bool) -> None:
    """In each folder, puts in what is wanted and takes out what is not."""
    wiring = plan.wiring
    for folder in folders:
        edits = wiring.manifest.edits(wiring.target.scope)
        if with_skill and (newer := _leave_if_newer(wiring, folder)):
            plan.findings.warnings.append(newer)
            edits = []
        for edit in edits:
            is_wanted = with_skill if edit.is_skill else wiring.with_hooks
            if is_wanted:
                edit.add(wiring.draft, folder)
            elif kept := edit.remove(wiring.draft, folder):
                plan.findings.warnings.append(kept)
        plan.findings.warnings += status_line.plan(wiring, folder, asked=request.status_line)
        code.of(plan.id).after_edits(wiring, folder, plan.findings)


def _next_receipt(plan: AgentPlan, folders: list[Path], request: Request) -> Receipt:
    draft, with_hooks = plan.wiring.draft, plan.wiring.with_hooks
    chosen = draft.receipt.status_line if request.status_line is None else request.status_line
    return Receipt(
        homes=list(dict.fromkeys([*draft.receipt.homes, *map(draft.target.portable, folders)])),
        undo=draft_changes.undo_by_file(draft) if with_hooks else {},
        skill_only=not with_hooks,
        status_line=chosen and status_line.is_possible(plan.wiring),
        found_empty=sorted({*draft.receipt.found_empty, *_found_empty(plan, folders)}),
    )


def _folders(wiring: Wiring, request: Request) -> list[Path]:
    """Today's folders, and those in the receipt, which today's environment may not name."""
    wired = map(request.target.from_portable, wiring.draft.receipt.homes)
    remembered = [folder for folder in wired if folder.is_dir()]
    current = code.folders(wiring.manifest, request.target)
    if remembered and not request.named:
        current = list(filter(Path.exists, current))
    return _distinct(request.target, current + remembered)


def _distinct(target: Target, folders: list[Path]) -> list[Path]:
    """The folders without repeats. A home behind a link has two spellings; the first is kept."""
    first: dict[str, Path] = {}
    for folder in folders:
        first.setdefault(target.portable(folder), folder)
    return list(first.values())


def _found_empty(plan: AgentPlan, folders: list[Path]) -> Iterator[str]:
    """Yields the existing empty folders that we add a file to, which uninstall must leave."""
    for change in plan.changes:
        for folder in change.path.parents if change.before is None else ():
            is_inner = any(home in folder.parents for home in folders)
            if not is_inner or any(names for _, _, names in os.walk(folder)):
                break
            if folder.is_dir():
                yield plan.wiring.target.portable(folder)


def _switches(wiring: Wiring) -> Iterator[Finding]:
    for switch, finding in switches.findings(wiring, situational=False):
        if switch.refuses:
            raise TimeawareError(finding.problem, finding.fix)
        yield finding


def _leave_if_newer(wiring: Wiring, folder: Path) -> Finding | None:
    """A finding if a teammate's newer release wrote the project's files, which then stay.

    A config names no version, so the version in the files that we drop beside it decides.
    """
    draft = wiring.draft
    if wiring.target.scope != "project" or draft.force:
        return None
    edits = wiring.manifest.edits("project")
    writers = (edit.newer_writer(draft, folder) for edit in edits if isinstance(edit, File))
    if not (newer := next(filter(None, writers), None)):
        return None
    for edit in edits:
        if isinstance(edit, Hooks):  # The file is opened so that its entries can still be approved.
            draft.document(edit.location(draft, folder), edit.syntax)
    problem = f"timeaware {newer} wrote the files in {folder}, so {__version__} left them alone"
    return Finding(problem, "Upgrade timeaware, or take them back to this version with --force.")
