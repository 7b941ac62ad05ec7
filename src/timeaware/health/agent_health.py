"""What doctor checks of one agent at one scope."""

from dataclasses import dataclass, field

from timeaware.install import status
from timeaware.install.agents import code, subfolders, switches
from timeaware.install.agents.code import Plugin
from timeaware.install.agents.wiring import Wiring
from timeaware.install.finding import Finding
from timeaware.install.planning.agent_plan import AgentPlan
from timeaware.runtime import settings
from timeaware.runtime.base.errors import TimeawareError
from timeaware.runtime.store import traces

from . import probe, silence, surroundings, versions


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


def examine(agent: AgentPlan, found: status.AgentResult) -> AgentHealth:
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
    elif agent.needs_runtime and found.state != "absent":
        health.problems += agent.findings.obstacles
    else:
        return health
    _probe(wiring, found.plugin, health)
    _examine_hook(wiring, health)
    _examine_use(wiring, found.plugin, health)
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
        subfolders.why_silent_here(wiring),
    ]
    health.problems += [finding for finding in checks if finding]
    health.problems += code.of(health.id).diagnose(wiring)
    health.warnings += surroundings.recent_errors(chosen.state_folder, health.id)


def _examine_use(wiring: Wiring, plugin: Plugin | None, health: AgentHealth) -> None:
    """Checks whether the agent really runs the hook."""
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


def _probe(wiring: Wiring, plugin: Plugin | None, health: AgentHealth) -> None:
    reason = probe.why_plugin_is_silent(wiring, plugin) if plugin else probe.why_silent(wiring)
    health.answers = reason is None
    # Unreadable settings silence every hook, and are reported once for all agents.
    if not reason or settings.load(health.id, str(wiring.target.install)).unreadable:
        return
    if plugin:
        fix = f"It needs sh, and Python 3.9 or later on PATH. Or run: timeaware setup {health.id}"
        health.problems.append(Finding(f"The plugin's hook fails a probe: {reason}", fix))
    else:
        fix = f"Run: timeaware setup {health.id} --scope {health.scope} --force"
        failure = Finding(f"The installed hook fails a probe: {reason}", fix)
        health.problems.append(surroundings.why_no_home(wiring) or failure)
