"""Turns a request into the changes that would meet it. It reads files and writes none."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from timeaware import resources
from timeaware.runtime.base.errors import TimeawareError

from .. import release
from ..agents import detect, manifest
from ..change import Change, Role, read, why_unwritable
from ..finding import in_settings
from ..launcher import interpreter, runtime_copy, scripts
from ..machine import Target
from ..records import backups, markers, receipt
from ..records.receipt import Receipt
from ..request import Request
from . import access, agent_plan, pruning, settings_plan
from .agent_plan import AgentPlan


@dataclass
class Plan:
    request: Request
    agents: list[AgentPlan]
    removing: bool = False
    shared: list[Change] = field(default_factory=list)  # the runtime, settings and choices
    python: str | None = None
    purging: bool = False
    warnings: list[str] = field(default_factory=list)
    unreadable: list[TimeawareError] = field(default_factory=list)  # errors in settings files

    @property
    def changes(self) -> list[Change]:
        return self.shared + [change for agent in self.agents for change in agent.changes]

    def following(self, earlier: list[Change]) -> "Plan":
        """The same plan, to be written once these other changes have been."""
        now = {(change.path, change.before): change.after for change in earlier}

        def rebased(change: Change) -> Change:
            return replace(change, before=now.get((change.path, change.before), change.before))

        agents = [replace(agent, changes=[*map(rebased, agent.changes)]) for agent in self.agents]
        return replace(self, agents=agents, shared=[*map(rebased, self.shared)])

    def is_stale(self) -> bool:
        return any(
            read(change.path) != change.before
            for change in self.changes
            if change.role not in (Role.ACCESS, Role.DATA)
        )


class Written(NamedTuple):
    """The changes that were made for one agent, and the error that stopped the rest."""

    changes: list[Change]
    error: TimeawareError | None = None


class Applied(NamedTuple):
    plan: Plan
    agents: list[Written]  # in the plan's order
    shared: list[Change]

    @classmethod
    def as_planned(cls, plan: Plan) -> "Applied":
        """The result that the plan would have if every write went well."""
        return cls(plan, [Written(agent.changes) for agent in plan.agents], plan.shared)


def wanted_agents(target: Target) -> list[str]:
    """The agents of a bare setup: those installed or detected, less those declined."""
    wanted = []
    for agent in resources.agent_ids():
        saved = receipt.load(target, agent)
        if not saved.declined and (saved.homes or detect.is_present(manifest.load(agent), target)):
            wanted.append(agent)
    return wanted


def setup(request: Request) -> Plan:
    target = request.target
    release.refuse_if_later(target.install, is_system=target.is_system)
    wanted = request.named or _unnamed(request)
    chosen = [agent for agent in wanted if agent not in request.declined]
    plan = Plan(request, [agent_plan.add(agent, request) for agent in chosen])
    if request.prune:
        plan.agents += pruning.pruned(request)
        pruning.keep_shared_files(plan.agents, request.target)
    if any(agent.needs_runtime for agent in plan.agents) or (chosen and _in_use(plan)):
        plan.python = _python(request)
        plan.shared += runtime_copy.install(target, plan.python)
    elif any(agent.changes for agent in plan.agents):
        plan.shared += runtime_copy.remove(target)  # The last hooks have become a skill alone.
    _plan_settings(plan)
    _plan_declined(plan)
    plan.warnings += _outdated_agents_warning(plan)
    if target.is_system:
        plan.shared += access.open_to_all(target, plan.agents)
    if request.save_policy:
        from . import saved_policy  # Late, since tomlkit is slow to import.

        plan.shared += saved_policy.changes(request.save_policy, request, chosen)
    return _checked(plan)


def uninstall(request: Request) -> Plan:
    release.refuse_if_later(request.target.install, is_system=request.target.is_system)
    plans = [agent_plan.remove(agent, request) for agent in request.named or resources.agent_ids()]
    plan = Plan(request, plans, removing=True)
    pruning.keep_shared_files(plan.agents, request.target)
    if not _in_use(plan):
        plan.shared += runtime_copy.remove(request.target)
    if request.purge:
        _plan_purge(plan)
    if not plan.purging:
        plan.warnings += _what_remains(plan)
    return _checked(plan)


def _unnamed(request: Request) -> list[str]:
    """The agents to take when none is named. A system policy takes all, as root cannot detect."""
    target = request.target
    if not (target.is_system and request.policy.path):
        return wanted_agents(target)
    return [agent for agent in resources.agent_ids() if not receipt.load(target, agent).declined]


def _outdated_agents_warning(plan: Plan) -> list[str]:
    """A warning that names the agents that this run leaves outdated beside a new launcher."""
    request, planned = plan.request, [agent.id for agent in plan.agents]
    is_upgrade = any(change.role is Role.LAUNCHER and change.before for change in plan.shared)
    if request.read_only or not is_upgrade:
        return []
    as_it_is = Request(request.target, read_only=True)
    stale = [
        agent
        for agent in resources.agent_ids()
        if agent not in planned
        and receipt.load(request.target, agent).homes
        and agent_plan.add(agent, as_it_is).changes
    ]
    fix = f"Run: timeaware setup {' '.join(stale)}{request.target.scope_flag}"
    return [f"Other agents have files that differ from this version's. {fix}"] if stale else []


def _what_remains(plan: Plan) -> list[str]:
    target = plan.request.target
    scope = " --scope system" if target.is_system else ""
    if not backups.deletions(target) and not any(change.back_up for change in plan.changes):
        to_purge = (
            "Your settings and history stay. To delete them, run: timeaware uninstall --purge"
        )
        return [to_purge] if plan.changes and target.scope == "user" else []
    return [
        "Backups of your configs remain, with any API keys that they held. "
        f"To delete them alone, run: timeaware backups --delete{scope}. "
        f"To delete settings and ledgers too, run: timeaware uninstall --purge{scope}"
    ]


def _plan_settings(plan: Plan) -> None:
    try:
        plan.shared += settings_plan.changes(plan.request)
    except TimeawareError as error:
        if not plan.request.read_only:
            raise
        plan.unreadable.append(error)
    if plan.request.read_only:
        chosen, known = settings_plan.in_force(plan.request.target), list(map(str, plan.unreadable))
        plan.unreadable += [error for error in chosen.unreadable if str(error) not in known]
        plan.warnings += map(str, in_settings(chosen) if chosen.has_slip else [])


def _plan_declined(plan: Plan) -> None:
    target, planned = plan.request.target, [agent.id for agent in plan.agents]
    for agent in plan.request.declined:
        if not receipt.load(target, agent).homes:
            plan.shared += receipt.changes(target, agent, Receipt(declined=True))
        elif agent not in planned:
            plan.warnings.append(f"{agent} stays installed until: timeaware uninstall {agent}")


def _python(request: Request) -> str:
    target, recorded = request.target, scripts.recorded_python(request.target)
    # A user's status only checks that Python exists. A machine's status runs it, as doctor does.
    is_users_status = request.read_only and not request.python and not target.is_system
    if is_users_status and recorded and interpreter.program_of(recorded, target.machine):
        return recorded
    return interpreter.choose(target, request.python, recorded)


def _in_use(plan: Plan) -> bool:
    target = plan.request.target
    leaving = {change.path for change in plan.changes if change.after is None}
    return any(marker not in leaving for marker in markers.in_force(target))


def _plan_purge(plan: Plan) -> None:
    """Adds the purge, but only with the last install, since all agents share what it deletes."""
    from . import purge  # Late, since it loads the runtime's store.

    target = plan.request.target
    leaving = {change.path for change in plan.changes}
    staying = [path for path in receipt.installed(target) if path not in leaving]
    if staying or _in_use(plan) or any(agent.error for agent in plan.agents):
        plan.warnings.append("Nothing was purged, since timeaware is still installed elsewhere.")
        return
    plan.purging = True
    if target.is_system:
        plan.warnings.append(purge.USERS_KEEP_THEIRS)
    plan.shared += [change for change in purge.changes(target) if change.path not in leaving]
    for change in plan.changes:
        change.back_up = False


def _checked(plan: Plan) -> Plan:
    request, target = plan.request, plan.request.target
    if request.read_only:
        return plan
    if target.machine.root and not target.is_system:
        plan.warnings.append("--root moves only machine-wide files. For those, add --scope system.")
    plan.warnings += settings_plan.warnings(request)
    written = (change.path for change in plan.shared if change.role is not Role.ACCESS)
    one_in_each_folder = {path.parent: path for path in written}
    for path in one_in_each_folder.values():
        if problem := why_unwritable(path):
            raise TimeawareError(problem, target.how_to_write, path)
    return plan
