"""How an install differs from what setup would make of it, in words that name the cause."""

import shlex
from pathlib import Path
from typing import Literal, NamedTuple

from timeaware.formats.document import APPEND, Document
from timeaware.runtime.base import paths

from . import unlocked
from .change import Change, Role
from .finding import Finding
from .launcher.hook_command import LAUNCHER
from .machine import Target
from .planning import settings_plan
from .planning.agent_plan import AgentPlan
from .planning.plan import Plan

OLD_RUNTIME = "The runtime is older than this package, or damaged"
CLOSED = "Other users cannot read it"
Kind = Literal["agent", "setting", "runtime"]


class Drift(NamedTuple):
    kind: Kind
    name: str
    problem: str


def of_agent(
    planned: AgentPlan, plan: Plan
) -> tuple[Literal["absent", "outdated"], Finding] | None:
    """The state of an agent that setup would change, and the reason."""
    fix = repair(plan, planned.id)
    if planned.is_leaving:
        return "outdated", Finding("It is set up, but the policy does not name it", fix)
    if planned.changes and not planned.was_wired and _lacks_our_entries(planned):
        return "absent", Finding("It is not set up", fix)
    if problem := _what_is_gone(planned, plan):
        export = f"timeaware export {planned.id}{plan.request.target.scope_flag}"
        fix += f". If another tool writes that file, give it the output of: {export}"
        return "outdated", Finding(problem, fix)
    if planned.changes:
        return "outdated", Finding("Its files differ from this version's", fix)
    if planned.needs_runtime and _runtime_changes(plan):
        return "outdated", Finding(OLD_RUNTIME, fix)
    if closed := _closed_to_others(planned, plan):
        return "outdated", Finding(f"Other users cannot read {closed}", fix)
    return None


def of_users(target: Target) -> list[Drift]:
    problem = "Its hooks are of 0.1, which ignores locks. That user must run: timeaware setup"
    return [
        Drift("runtime", str(home / paths.USER_INSTALL), problem)
        for home in unlocked.homes_to_check(target)
        if unlocked.ignores_locks(home)
    ]


def of_shared(changes: list[Change], plan: Plan) -> list[Drift]:
    found = [Drift("setting", error.path or "", error.problem) for error in plan.unreadable]
    for change in changes:
        if change.role is Role.SETTINGS:
            differing = settings_plan.differences(change)
            found += [
                Drift("setting", name, _difference(*pair)) for name, pair in differing.items()
            ]
        elif change.role is Role.ACCESS:
            kind: Kind = "setting" if change.path == plan.request.target.settings else "runtime"
            found.append(Drift(kind, str(change.path), CLOSED))
    if any(change.role not in (Role.SETTINGS, Role.ACCESS) for change in changes):
        problem = "It is not what this package would install" if plan.python else "Nothing needs it"
        found.append(Drift("runtime", str(plan.request.target.install), problem))
    return found


def repair(plan: Plan, agent: str = "") -> str:
    policy = plan.request.policy
    if policy.path is None:
        return f"Run: timeaware setup {agent}{plan.request.target.scope_flag}"
    scope = plan.request.target.scope
    other_scope = "" if scope == policy.scope else f" --scope {scope}"
    return f"Run: timeaware setup --policy {shlex.quote(str(policy.path))}{other_scope}"


def is_unplugged(planned: AgentPlan) -> bool:
    """Whether the agent has no entry or plugin left that calls us, of any version."""
    missing = [c.path for c in planned.changes if c.role is Role.FILE and c.before is None]
    return bool(_emptied_configs(planned)) or any(path.name != "SKILL.md" for path in missing)


def _emptied_configs(planned: AgentPlan) -> list[Path]:
    """The configs with none of our entries left."""
    return [config.path for config in _incomplete_configs(planned) if not _calls_us(config)]


def _what_is_gone(planned: AgentPlan, plan: Plan) -> str | None:
    draft = planned.wiring.draft
    if draft.receipt.skill_only or not planned.was_wired:
        return None
    for path in _emptied_configs(planned):
        if draft.target.portable(path.resolve()) in draft.receipt.undo:
            return f"Something has taken our entries out of {path}, or setup could not write them"
        return f"Our entries are missing from {path}"
    if _runtime_changes(plan):
        return None  # Another version may have had fewer entries.
    for config in _incomplete_configs(planned):
        return f"Some of our entries are missing from {config.path}"
    for change in planned.changes:
        if change.role is Role.FILE and change.before is None:
            return f"{change.path} is missing"
    return None


def _incomplete_configs(planned: AgentPlan) -> list[Document]:
    """The configs that setup would add an entry to, and not only update one in."""
    draft = planned.wiring.draft
    return [
        config
        for real, config in draft.documents.items()
        if draft.roles[real] is Role.CONFIG
        and any(key[-1] == APPEND or "timeaware" in key for key, _ in config.additions)
    ]


def _calls_us(config: Document) -> bool:
    return LAUNCHER.encode() in (config.before or b"")


def _lacks_our_entries(planned: AgentPlan) -> bool:
    """Whether entries are missing. Those from a teammate or synced dotfiles count as present."""
    return any(
        change.role is Role.CONFIG or (change.role is Role.FILE and change.before is None)
        for change in planned.changes
    )


def _runtime_changes(plan: Plan) -> list[Change]:
    return [change for change in plan.shared if change.role not in (Role.SETTINGS, Role.ACCESS)]


def _closed_to_others(planned: AgentPlan, plan: Plan) -> Path | None:
    closed = (change.path for change in plan.shared if change.role is Role.ACCESS)
    for path in closed:
        is_shared = planned.needs_runtime and path.is_relative_to(plan.request.target.install)
        if is_shared or any(own.is_relative_to(path) for own in planned.wiring.draft.touched):
            return path
    return None


def _difference(now: object, wanted: object) -> str:
    state = "It is not set" if now is None else f"It is {settings_plan.shown(now)}"
    policy = "does not name it" if wanted is None else f"says {settings_plan.shown(wanted)}"
    return f"{state}, and the policy {policy}"
