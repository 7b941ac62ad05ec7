"""Everything that doctor checks. Each finding comes with its fix."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from timeaware import resources
from timeaware.install import status
from timeaware.install.agents import code, switches
from timeaware.install.agents.code import Plugin
from timeaware.install.agents.wiring import Wiring
from timeaware.install.finding import Finding
from timeaware.install.machine import SCOPES, Target
from timeaware.install.planning import plan
from timeaware.install.planning.agent_plan import AgentPlan
from timeaware.install.records import markers, receipt
from timeaware.install.request import Request
from timeaware.runtime import settings
from timeaware.runtime.base.errors import TimeawareError
from timeaware.runtime.store import traces

from . import probe, silence, surroundings, versions
from .live import LiveCheck


@dataclass
class AgentHealth:
    id: str
    name: str
    scope: str
    state: status.State
    by_plugin: bool = False
    answers: bool | None = None  # None where there is no hook to try
    last_fired: float | None = None
    last_spoke: float | None = None
    problems: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)


@dataclass
class Checkup:
    problems: list[Finding] = field(default_factory=list)
    agents: list[AgentHealth] = field(default_factory=list)
    live: list[LiveCheck] = field(default_factory=list)

    @property
    def problem_count(self) -> int:
        of_agents = sum(len(agent.problems) for agent in self.agents)
        missing_notes = sum(check.outcome == "missing" for check in self.live)
        return len(self.problems) + of_agents + missing_notes

    @property
    def is_healthy(self) -> bool:
        return not self.problem_count

    @property
    def exit_code(self) -> int:
        return 0 if self.is_healthy else 3


def run(
    request: Request, *, every_scope: bool, go_live: Callable[[str], None] | None = None
) -> Checkup:
    """With `go_live`, agents are started too. It is told the name of each beforehand."""
    checkup = Checkup(surroundings.general_problems())
    examined: list[tuple[Wiring, AgentHealth]] = []
    for scoped in _requests(request) if every_scope else [request]:
        checkup.problems += surroundings.interpreter_problems(scoped.target)
        try:
            planned = plan.setup(scoped)
        except TimeawareError as error:
            checkup.problems.append(Finding.of(error))
            continue
        for agent, found in zip(planned.agents, status.of_status(planned).agents, strict=True):
            if agent.supported or scoped.named:
                examined.append((agent.wiring, _examine(agent, found)))
    checkup.agents = [health for _, health in examined]
    if go_live:
        checkup.live = _live_checks(examined, go_live)
        working = {check.name for check in checkup.live if check.note}
        for health in (health for health in checkup.agents if health.name in working):
            health.warnings = [
                each for each in health.warnings if each.problem != silence.NOT_RUN_YET
            ]
    if not checkup.agents and not checkup.problems:
        checkup.problems.append(Finding("No agent was found", "Name one: timeaware setup claude"))
    return checkup


def _live_checks(
    examined: list[tuple[Wiring, AgentHealth]], announce: Callable[[str], None]
) -> list[LiveCheck]:
    """One for each agent, since it loads all its scopes together."""
    from .live import check  # Late, as it brings a server along.

    wirings = {health.id: wiring for wiring, health in examined}
    hooked = [(wiring, health) for wiring, health in examined if health.answers is not None]
    everywhere = {health.id for wiring, health in hooked if not _is_projects(wiring, health)}
    return [
        check.run(
            wiring,
            has_hooks=any(health.id == agent for _, health in hooked),
            is_projects_alone=agent not in everywhere,
            announce=announce,
        )
        for agent, wiring in wirings.items()
    ]


def _is_projects(wiring: Wiring, health: AgentHealth) -> bool:
    plugin = code.of(health.id).plugin(wiring) if health.by_plugin else None
    return plugin.is_projects if plugin else health.scope == "project"


def _requests(request: Request) -> list[Request]:
    """Each agent is checked wherever it is installed, and else reported absent for the user."""
    machine = request.target.machine
    asked = request.named or resources.agent_ids()
    installed = {
        scope: [agent for agent in asked if _is_installed(Target(machine, scope), agent)]
        for scope in SCOPES
    }
    anywhere = {agent for agents in installed.values() for agent in agents}
    expected = request.named or plan.wanted_agents(Target(machine, "user"))
    installed["user"] += [agent for agent in expected if agent not in anywhere]
    return [
        replace(request, target=Target(machine, scope), named=agents)
        for scope, agents in installed.items()
        if agents
    ]


def _is_installed(target: Target, agent: str) -> bool:
    return markers.path_of(target, agent).exists() or bool(receipt.load(target, agent).homes)


def _examine(agent: AgentPlan, found: status.AgentResult) -> AgentHealth:
    wiring = agent.wiring
    health = AgentHealth(agent.id, found.name, wiring.target.scope, found.state)
    if agent.error:
        health.problems.append(Finding.of(agent.error))
    elif not agent.supported:
        health.problems.append(Finding(f"It has no {health.scope} scope", "Use --scope user."))
    elif found.state in ("absent", "outdated"):
        health.problems += found.problems
    health.warnings += found.warnings
    if found.plugin:
        health.by_plugin = True
        health.problems += found.problems
        _probe_plugin(wiring, found.plugin, health)
        _examine_hook(wiring, health)
        _examine_use(wiring, found.plugin, health)
    elif agent.needs_runtime and found.state != "absent":
        health.problems += agent.findings.obstacles
        _probe(wiring, health)
        _examine_hook(wiring, health)
        _examine_use(wiring, None, health)
    return health


def _examine_hook(wiring: Wiring, health: AgentHealth) -> None:
    chosen = settings.load(health.id, str(wiring.target.install))
    health.last_fired = traces.last(chosen.state_folder, health.id, "fired")
    health.last_spoke = traces.last(chosen.state_folder, health.id, "spoke")
    for switch, finding in switches.findings(wiring, situational=True):
        if not switch.holds_midrun:
            health.problems.append(finding)
        elif chosen.midrun == "auto":
            health.warnings.append(finding)
    of_version = versions.findings(wiring.manifest, wiring.target.machine)
    health.problems += of_version.obstacles
    health.warnings += of_version.warnings
    checks = [
        surroundings.why_paused(chosen, health.id),
        surroundings.why_no_state(chosen.state_folder),
    ]
    health.problems += [finding for finding in checks if finding]
    health.problems += code.of(health.id).diagnose(wiring)
    health.warnings += surroundings.recent_errors(chosen.state_folder, health.id)


def _examine_use(wiring: Wiring, plugin: Plugin | None, health: AgentHealth) -> None:
    """Whether the agent really runs the hook."""
    manifest, unheard = wiring.manifest, None
    try:
        unheard = silence.unheard_session(manifest, wiring.target, plugin)
    except TimeawareError as error:
        found = Finding.of(error)
        problem = f"{found.problem}, so a session with no hook would go unnoticed"
        health.warnings.append(Finding(problem, found.fix))
    if unheard:
        health.problems.append(silence.finding(manifest, unheard))
    elif not health.last_fired:
        health.warnings.append(silence.not_run_yet(manifest))


def _probe(wiring: Wiring, health: AgentHealth) -> None:
    reason = probe.why_silent(wiring)
    health.answers = reason is None
    if reason and not _is_silenced(wiring):
        fix = f"Run: timeaware setup {health.id} --scope {health.scope} --force"
        failure = Finding(f"The installed hook fails a probe: {reason}", fix)
        health.problems.append(surroundings.why_no_home(wiring) or failure)


def _probe_plugin(wiring: Wiring, plugin: Plugin, health: AgentHealth) -> None:
    reason = probe.why_plugin_is_silent(wiring, plugin)
    health.answers = reason is None
    if reason and not _is_silenced(wiring):
        fix = f"It needs sh, and Python 3.9 or later on PATH. Or run: timeaware setup {health.id}"
        health.problems.append(Finding(f"The plugin's hook fails a probe: {reason}", fix))


def _is_silenced(wiring: Wiring) -> bool:
    """By settings that cannot be read, which are named once for all agents."""
    return bool(settings.load(wiring.manifest.id, str(wiring.target.install)).unreadable)
