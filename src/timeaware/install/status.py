"""Each agent's state and the exit code, for setup, uninstall and status."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from timeaware import resources
from timeaware.runtime.base.errors import TimeawareError

from . import drift, unlocked
from .agents import code, rivals
from .change import Change, Role
from .drift import Drift
from .finding import Finding
from .machine import Target
from .planning import agent_plan
from .planning.agent_plan import AgentPlan
from .planning.plan import Applied, Plan, Written
from .records import markers
from .request import Request

State = Literal["current", "outdated", "absent", "needs-action", "conflict", "unsupported"]
SKILL_ONLY = "Only the skill is installed. --no-skill-only adds the hooks."
NO_AGENT = TimeawareError("No agent is set up by this", "Name some that have this scope.")


@dataclass
class AgentResult:
    id: str
    name: str
    state: State
    changes: list[Change]
    problems: list[Finding] = field(default_factory=list)  # why it is not current
    advice: str | None = None  # the next step, where there is no problem
    warnings: list[Finding] = field(default_factory=list)
    by_system: bool = False  # The system install serves this user, who needs no setup.
    plugin: code.Plugin | None = None  # set if the plugin alone gives the notes


@dataclass
class Result:
    scope: str | None
    agents: list[AgentResult] = field(default_factory=list)
    shared: list[Change] = field(default_factory=list)
    errors: list[tuple[str | None, TimeawareError]] = field(default_factory=list)  # by agent
    warnings: list[str] = field(default_factory=list)
    exit_code: int = 0
    dry_run: bool = False
    drift: list[Drift] | None = None  # for status

    @property
    def changed(self) -> bool:
        return bool(self.shared) or any(agent.changes for agent in self.agents)


def of_run(applied: Applied, *, dry_run: bool = False) -> Result:
    """The state that the run ends in, so a dry run gives the same result as the real one."""
    plan = applied.plan
    scope = plan.request.target.scope
    result = Result(scope, shared=applied.shared, warnings=plan.warnings, dry_run=dry_run)
    for planned, written in zip(plan.agents, applied.agents, strict=True):
        error = planned.error or written.error
        if not planned.supported and _is_required(planned.id, plan.request):
            name = planned.wiring.manifest.name
            error = TimeawareError(f"{name} has no {scope} scope", "Use --scope user.")
        error = error or _failed_rollout(planned, plan.request)
        if error:
            result.errors.append((planned.id, error))
        concerned = error or written.changes or planned.findings.warnings or plan.request.named
        if concerned or not plan.removing:
            result.agents.append(_agent(planned, written))
    if not result.errors and _is_empty_rollout(plan):
        result.errors.append((None, NO_AGENT))
        result.warnings = [*result.warnings, str(NO_AGENT)]
    result.exit_code = 1 if result.errors else 0
    return result


def of_status(plan: Plan) -> Result:
    """The state now: an agent is current when setup would change nothing for it."""
    result = of_run(Applied.as_planned(plan))
    pairs = zip(result.agents, plan.agents, strict=True)
    result.agents = [_as_it_stands(agent, planned, plan) for agent, planned in pairs]
    served = {agent.id for agent in result.agents if agent.by_system or agent.plugin}
    if served and served >= {agent.id for agent in plan.agents if agent.needs_runtime}:
        result.shared = [change for change in result.shared if change.role is Role.SETTINGS]
    result.drift = [
        Drift("agent", agent.id, problem.problem)
        for agent in result.agents
        for problem in agent.problems
    ]
    if (None, NO_AGENT) in result.errors:
        result.errors, result.exit_code = [], 0
        result.drift.append(Drift("agent", "all", NO_AGENT.problem))
    if plan.request.policy.path:
        result.drift += drift.of_users(plan.request.target)
        result.warnings = [*result.warnings, *_not_covered(plan)]
    is_failing = bool(result.drift or plan.unreadable)
    result.drift += drift.of_shared(result.shared, plan)
    if is_failing or (result.drift and plan.request.policy.path):
        result.exit_code = 3
    return result


def of_error(error: TimeawareError) -> Result:
    return Result(None, errors=[(None, error)], exit_code=error.exit_code)


def _failed_rollout(planned: AgentPlan, request: Request) -> TimeawareError | None:
    """An obstacle as an error in a machine's rollout, where no user is there to remove it."""
    is_rollout = request.target.is_system and request.policy.path and not request.read_only
    if not (is_rollout and planned.findings.obstacles) or planned.is_leaving:
        return None
    first = planned.findings.obstacles[0]
    return TimeawareError(first.problem, first.fix)


def _is_empty_rollout(plan: Plan) -> bool:
    """Whether a rollout has nothing to do. That must fail, since nobody reads its output."""
    request = plan.request
    is_rollout = bool(request.policy.path) or (request.target.is_system and not request.read_only)
    has_settings = any(request.settings.values()) or request.policy.locked is not None
    has_work = has_settings or request.prune or any(agent.supported for agent in plan.agents)
    return is_rollout and not plan.removing and not has_work


def _not_covered(plan: Plan) -> Iterator[str]:
    """Yields a warning for each thing that a check of the machine did not cover."""
    target, planned = plan.request.target, [agent.id for agent in plan.agents]
    others = [agent for agent in resources.agent_ids() if agent not in planned]
    if target.is_system and others:
        yield f"The policy does not cover these agents: {', '.join(others)}."
    if not all(os.access(home, os.X_OK) for home in unlocked.homes_to_check(target)):
        yield "Some homes could not be searched for hooks that ignore the locks. Root can do that."


def _agent(planned: AgentPlan, written: Written) -> AgentResult:
    manifest, scope = planned.wiring.manifest, planned.wiring.target.scope
    agent = AgentResult(manifest.id, manifest.name, "current", written.changes)
    if not planned.supported:
        agent.state = "unsupported"
        agent.advice = f"It has no {scope} scope, so each user runs: timeaware setup {manifest.id}"
    elif error := planned.error or written.error:
        agent.state, agent.problems = "conflict", [Finding.of(error)]
    elif planned.is_leaving:
        agent.state, agent.warnings = "absent", planned.findings.warnings
    else:
        agent.warnings = [*planned.findings.warnings, *rivals.findings(planned.wiring)]
        if scope in manifest.warning:
            agent.warnings.append(manifest.warning[scope])
        if planned.findings.obstacles:
            agent.state, agent.problems = "needs-action", planned.findings.obstacles
        else:
            agent.advice = manifest.next_step if planned.wiring.with_hooks else SKILL_ONLY
    agent.warnings = list(dict.fromkeys(agent.warnings))
    return agent


def _is_required(agent: str, request: Request) -> bool:
    """Whether an agent must support the scope. A system policy may name user-only agents."""
    is_left_to_users = request.target.is_system and agent in request.policy.agents
    return agent in request.named and not is_left_to_users


def _as_it_stands(agent: AgentResult, planned: AgentPlan, plan: Plan) -> AgentResult:
    if planned.error or not planned.supported:
        return agent
    found = drift.of_agent(planned, plan)
    if found is None:
        return replace(agent, advice=None)
    state, problem = found
    is_users = plan.request.target.scope == "user"
    if is_users and (wired := _wired_by_system(planned, state) or _wired_by_plugin(planned, state)):
        return wired
    return replace(agent, state=state, problems=[problem], advice=None)


def _wired_by_system(own: AgentPlan, state: State) -> AgentResult | None:
    """The result for an agent that the system install serves, at any version. Else None."""
    system = Target(own.wiring.target.machine, "system")
    if state != "absent" or not markers.path_of(system, own.id).exists():
        return None
    planned = agent_plan.add(own.id, Request(system, read_only=True))
    is_unplugged = drift.is_unplugged(planned) or not system.stored.launcher()
    if planned.error or not planned.needs_runtime or is_unplugged:
        return None
    return replace(_agent(planned, Written([])), advice="Wired by the system.", by_system=True)


def _wired_by_plugin(own: AgentPlan, state: State) -> AgentResult | None:
    plugin = code.of(own.id).plugin(own.wiring) if state == "absent" else None
    if plugin is None:
        return None
    agent = AgentResult(own.id, own.wiring.manifest.name, "current", [], plugin=plugin)
    agent.warnings = list(rivals.findings(own.wiring))
    if plugin.obstacles:
        return replace(agent, state="needs-action", problems=plugin.obstacles)
    return replace(agent, advice=f"Wired by the plugin, version {plugin.version}.")
