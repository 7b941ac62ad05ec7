"""Each agent's state and the exit code, for setup, uninstall and status."""

from dataclasses import dataclass, field
from typing import Literal

from timeaware.runtime.base.errors import TimeawareError

from .agents import rivals
from .applied import Applied, Written
from .change import Change, Role
from .finding import Finding
from .planning.agent_plan import AgentPlan
from .planning.plan import Plan

State = Literal["current", "outdated", "absent", "needs-action", "conflict", "unsupported"]
SKILL_ONLY = "Only the skill is installed. --no-skill-only adds the hooks."


@dataclass
class AgentResult:
    id: str
    name: str
    state: State
    changes: list[Change]
    problems: list[Finding] = field(default_factory=list)  # why it is not current
    advice: str | None = None  # the next step, where there is no problem
    warnings: list[Finding] = field(default_factory=list)


@dataclass
class Result:
    scope: str | None
    agents: list[AgentResult] = field(default_factory=list)
    shared: list[Change] = field(default_factory=list)
    errors: list[tuple[str | None, TimeawareError]] = field(default_factory=list)  # by agent
    warnings: list[str] = field(default_factory=list)
    exit_code: int = 0
    dry_run: bool = False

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
        if not planned.supported and planned.id in plan.request.named:
            name = planned.wiring.manifest.name
            error = TimeawareError(f"{name} has no {scope} scope", "Use --scope user.")
        if error:
            result.errors.append((planned.id, error))
        concerned = error or written.changes or planned.findings.warnings or plan.request.named
        if concerned or not plan.removing:
            result.agents.append(_agent(planned, written, removing=plan.removing))
    result.exit_code = 1 if result.errors else 0
    return result


def of_status(plan: Plan) -> Result:
    """The state now: an agent is current when setup would change nothing for it."""
    result = of_run(Applied.as_planned(plan))
    for agent, planned in zip(result.agents, plan.agents, strict=True):
        if planned.error or not planned.supported:
            continue
        agent.advice = None
        if drift := _drift(planned, plan):
            agent.state, problem = drift
            agent.problems = [Finding(problem, _setup_command(planned))]
    if any(agent.state not in ("current", "unsupported") for agent in result.agents):
        result.exit_code = 3
    return result


def of_error(error: TimeawareError) -> Result:
    return Result(None, errors=[(None, error)], exit_code=error.exit_code)


def _agent(planned: AgentPlan, written: Written, *, removing: bool) -> AgentResult:
    manifest, scope = planned.wiring.manifest, planned.wiring.target.scope
    agent = AgentResult(manifest.id, manifest.name, "current", written.changes)
    if not planned.supported:
        agent.state = "unsupported"
        agent.advice = f"It has no {scope} scope, so set it up for each user."
    elif error := planned.error or written.error:
        agent.state, agent.problems = "conflict", [Finding.of(error)]
    elif removing:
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


def _drift(planned: AgentPlan, plan: Plan) -> tuple[State, str] | None:
    """The state of an agent that setup would change, and the reason."""
    if planned.changes and not planned.was_wired and _lacks_our_entries(planned):
        return "absent", "It is not set up"
    if planned.changes:
        return "outdated", "Its files differ from this version's"
    if planned.needs_runtime and plan.shared:
        return "outdated", "The runtime is older than this package, or damaged"
    return None


def _lacks_our_entries(planned: AgentPlan) -> bool:
    """Files from a teammate or from synced dotfiles count, though no setup ran here."""
    return any(
        change.role is Role.CONFIG or (change.role is Role.FILE and change.before is None)
        for change in planned.changes
    )


def _setup_command(planned: AgentPlan) -> str:
    command, scope = f"Run: timeaware setup {planned.id}", planned.wiring.target.scope
    return command if scope == "user" else f"{command} --scope {scope}"
