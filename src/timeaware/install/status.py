"""Each agent's state and the exit code, for setup, uninstall and status."""

from dataclasses import dataclass, field

from timeaware.runtime.base.errors import TimeawareError

from .agents import rivals
from .change import Change, Role
from .finding import Finding
from .planning.agent_plan import AgentPlan
from .planning.plan import Plan

SKILL_ONLY = "Only the skill is installed. --no-skill-only adds the hooks."


@dataclass
class AgentResult:
    id: str
    name: str
    state: str
    next_step: str | None
    changes: list[Change] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)
    drift: Finding | None = None  # why setup would change it


@dataclass
class Result:
    scope: str | None
    agents: list[AgentResult] = field(default_factory=list)
    shared: list[Change] = field(default_factory=list)
    errors: list[tuple[str | None, TimeawareError]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    exit_code: int = 0
    dry_run: bool = False

    @property
    def changed(self) -> bool:
        return bool(self.shared) or any(agent.changes for agent in self.agents)


def of_run(plan: Plan, *, dry_run: bool) -> Result:
    """The state that the run ends in, so a dry run gives the same result as the real one."""
    result = _result(plan)
    result.dry_run = dry_run
    result.exit_code = int(bool(result.errors))
    return result


def of_status(plan: Plan) -> Result:
    """The state now: an agent is current when setup would change nothing for it."""
    result = _result(plan)
    for agent, planned in zip(result.agents, plan.agents, strict=True):
        if planned.error or not planned.supported:
            continue
        if difference := _difference(planned, plan):
            agent.state, problem = difference
            agent.drift = Finding(problem, _setup_command(planned))
            agent.next_step = str(agent.drift)
        elif agent.state == "current":
            agent.next_step = None
    drift = any(agent.state not in ("current", "unsupported") for agent in result.agents)
    result.exit_code = 3 if drift else int(bool(result.errors))
    return result


def of_error(error: TimeawareError) -> Result:
    return Result(None, errors=[(None, error)], exit_code=error.exit_code)


def _result(plan: Plan) -> Result:
    result = Result(plan.request.target.scope, shared=plan.shared, warnings=plan.warnings)
    for planned in plan.agents:
        error = planned.error
        if not planned.supported and planned.id in plan.request.named:
            error = TimeawareError(
                f"{planned.wiring.manifest.name} has no {result.scope} scope", "Use --scope user."
            )
        if error:
            result.errors.append((planned.id, error))
        concerned = error or planned.changes or planned.findings.warnings or plan.request.named
        if concerned or not plan.removing:
            result.agents.append(_agent(planned, removing=plan.removing))
    return result


def _agent(planned: AgentPlan, *, removing: bool) -> AgentResult:
    wiring, manifest, scope = planned.wiring, planned.wiring.manifest, planned.wiring.target.scope
    warnings = list(planned.findings.warnings)
    if not planned.supported:
        state, step = "unsupported", f"It has no {scope} scope, so set it up for each user."
    elif planned.error:
        state, step, warnings = "conflict", str(planned.error), []
    elif removing:
        state, step = "absent", None
    else:
        warnings += rivals.findings(wiring)
        if scope in manifest.warning:
            warnings.append(manifest.warning[scope])
        state = "needs-action" if planned.findings.obstacles else "current"
        usual = manifest.next_step if wiring.with_hooks else SKILL_ONLY
        step = " ".join(map(str, planned.findings.obstacles)) or usual
    distinct = list({str(warning): warning for warning in warnings}.values())
    return AgentResult(manifest.id, manifest.name, state, step, planned.changes, distinct)


def _difference(planned: AgentPlan, plan: Plan) -> tuple[str, str] | None:
    """The state of an agent that setup would change, and the reason."""
    if planned.changes and not planned.was_wired and not _has_our_entries(planned):
        return "absent", "It is not set up"
    if planned.changes:
        return "outdated", "Its files differ from this version's"
    if planned.needs_runtime and plan.shared:
        return "outdated", "The runtime is older than this package, or damaged"
    return None


def _setup_command(planned: AgentPlan) -> str:
    command, scope = f"Run: timeaware setup {planned.id}", planned.wiring.target.scope
    return command if scope == "user" else f"{command} --scope {scope}"


def _has_our_entries(planned: AgentPlan) -> bool:
    """Files from a teammate or from synced dotfiles count, though no setup ran here."""
    return not any(
        c.role is Role.CONFIG or (c.role is Role.FILE and c.before is None) for c in planned.changes
    )
