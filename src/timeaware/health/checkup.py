"""Everything that doctor checks. Each finding comes with its fix."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from timeaware import resources
from timeaware.install import status
from timeaware.install.agents import code
from timeaware.install.agents.wiring import Wiring
from timeaware.install.finding import Finding
from timeaware.install.machine import SCOPES, Target
from timeaware.install.planning import plan
from timeaware.install.records import markers, receipt
from timeaware.install.request import Request
from timeaware.runtime.base.errors import TimeawareError

from . import silence, surroundings
from .agent_health import AgentHealth, examine
from .live import LiveCheck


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
    def exit_code(self) -> int:
        return 3 if self.problem_count else 0


def run(
    request: Request, *, every_scope: bool, go_live: Callable[[str], None] | None = None
) -> Checkup:
    """Examines each agent. With `go_live`, also starts each, after passing it the agent's name."""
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
                examined.append((agent.wiring, examine(agent, found)))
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
    """One live check for each agent, since an agent loads all its scopes together."""
    from .live import check  # Late, since it imports an HTTP server.

    wirings = {health.id: wiring for wiring, health in examined}
    hooked = [(wiring, health) for wiring, health in examined if health.answers is not None]
    everywhere = {health.id for wiring, health in hooked if not _is_project_only(wiring, health)}
    return [
        check.run(
            wiring,
            has_hooks=any(health.id == agent for _, health in hooked),
            is_project_only=agent not in everywhere,
            announce=announce,
        )
        for agent, wiring in wirings.items()
    ]


def _is_project_only(wiring: Wiring, health: AgentHealth) -> bool:
    plugin = code.of(health.id).plugin(wiring) if health.by_plugin else None
    return silence.is_project_only(wiring.target, plugin)


def _requests(request: Request) -> list[Request]:
    """A request for each scope with agents installed. An agent installed nowhere is the user's."""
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
