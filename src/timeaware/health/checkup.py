"""Everything that doctor checks. Each finding comes with its fix."""

import os
import shutil
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

from timeaware import resources
from timeaware.install import agents, interpreter, launcher, plan, receipt, switches
from timeaware.install.agent_plan import AgentPlan
from timeaware.install.draft import Draft, Finding
from timeaware.install.machine import SCOPES, Target
from timeaware.install.request import Request
from timeaware.runtime import clock, deadline, files, ledger, settings, settings_file, store, traces
from timeaware.runtime.durations import DAY
from timeaware.runtime.errors import TimeawareError
from timeaware.ui import result

from . import probe


@dataclass
class AgentHealth:
    id: str
    name: str
    scope: str
    state: str
    answers: bool | None = None  # None where there is no hook to try
    last_fired: float | None = None
    last_spoke: float | None = None
    problems: list[Finding] = field(default_factory=list)
    notes: list[Finding] = field(default_factory=list)


@dataclass
class Checkup:
    problems: list[Finding] = field(default_factory=list)
    agents: list[AgentHealth] = field(default_factory=list)

    @property
    def is_healthy(self) -> bool:
        return not self.problems and not any(agent.problems for agent in self.agents)


def run(request: Request, *, every_scope: bool) -> Checkup:
    checkup = Checkup(_general_problems())
    for scoped in _requests(request) if every_scope else [request]:
        checkup.problems += _interpreter_problems(scoped.target)
        try:
            planned = plan.setup(scoped)
        except TimeawareError as error:
            checkup.problems.append(_finding(error))
            continue
        for agent, status in zip(planned.agents, result.of_status(planned).agents, strict=True):
            if agent.supported or scoped.named:
                checkup.agents.append(_examine(agent, status))
    if not checkup.agents and not checkup.problems:
        checkup.problems.append(Finding("No agent was found", "Name one: timeaware setup claude"))
    return checkup


def _requests(request: Request) -> list[Request]:
    """Each agent is checked wherever it is installed, and else reported absent for the user."""
    machine = request.target.machine
    asked = request.named or resources.agent_ids()
    targets = [Target(machine, scope) for scope in SCOPES]
    installed = {
        target.scope: [
            a for a in asked if launcher.marker(target, a).exists() or receipt.load(target, a).homes
        ]
        for target in targets
    }
    anywhere = {agent for found in installed.values() for agent in found}
    installed["user"] += [
        a for a in request.named or plan.wanted_agents(targets[0]) if a not in anywhere
    ]
    return [
        replace(request, target=t, named=installed[t.scope]) for t in targets if installed[t.scope]
    ]


def _examine(agent: AgentPlan, status: result.AgentResult) -> AgentHealth:
    draft = agent.draft
    health = AgentHealth(agent.id, status.name, draft.target.scope, status.state)
    if agent.error:
        health.problems.append(_finding(agent.error))
    elif status.state in ("absent", "outdated", "unsupported"):
        health.problems.append(_split(status.next_step or ""))
    health.notes += map(_split, status.warnings)
    if agent.needs_runtime and status.state != "absent":
        health.problems += draft.obstacles
        _examine_hook(draft, health)
    return health


def _examine_hook(draft: Draft, health: AgentHealth) -> None:
    chosen = settings.load(health.id, str(draft.target.install))
    health.last_fired = traces.last(chosen.state_folder, health.id, "fired")
    health.last_spoke = traces.last(chosen.state_folder, health.id, "spoke")
    reason = probe.why_silent(draft)
    health.answers = reason is None
    if reason:
        fix = f"Run: timeaware setup {health.id} --scope {health.scope} --force"
        health.problems.append(Finding(f"The installed hook fails a probe: {reason}", fix))
    health.problems += [finding for _, finding in switches.findings(draft, situational=True)]
    health.problems += filter(None, [probe.too_old(draft), _why_paused(chosen, health.id)])
    health.problems += filter(None, [_why_no_state(chosen.state_folder)])
    if diagnose := agents.function(health.id, "diagnose"):
        health.problems += diagnose(draft)
    health.notes += _recent_errors(chosen.state_folder, health.id)
    if not health.last_fired:
        fix = "Start the agent, and have it run a tool."
        if flags := "; ".join(draft.manifest.off_flags):
            fix += f" If it still does not, these also turn it off: {flags}."
        health.notes.append(Finding("It has not fired yet", fix))


def _general_problems() -> list[Finding]:
    every = [settings.load(agent) for agent in ["", *resources.agent_ids()]]
    errors = {str(error): error for chosen in every for error in settings_file.problems(chosen)}
    found = [Finding(f"Ignored: {_finding(error).problem}", error.fix) for error in errors.values()]
    given = os.environ.get("TIMEAWARE_DEADLINE")
    if given and deadline.moment(given, clock.now(), clock.Zone()) is None:
        found.append(
            Finding("TIMEAWARE_DEADLINE is not understood", "Use 17:00, an ISO time or 45m.")
        )
    return found


def _why_paused(chosen: settings.Settings, agent: str) -> Finding | None:
    if chosen.enabled:
        return None
    source = chosen.sources["enabled"]
    whose = f" --agent {agent}" if agent in source else ""
    fix = f"Run: timeaware config{whose} enabled true"
    problem = f"timeaware is paused: enabled is false ({source})"
    return Finding(problem, "Unset TIMEAWARE_ENABLED." if source == "environment" else fix)


def _why_no_state(state_folder: str) -> Finding | None:
    sessions = Path(store.sessions_folder(state_folder))
    nearest = next(folder for folder in (sessions, *sessions.parents) if os.path.exists(folder))
    if nearest.is_dir() and os.access(nearest, os.W_OK) and shutil.disk_usage(nearest).free:
        return None
    problem = f"{nearest}: state cannot be saved there, so hooks stay silent"
    return Finding(problem, "Make room and make it writable, or set state_dir.")


def _interpreter_problems(target: Target) -> list[Finding]:
    python = launcher.recorded_python(target)
    if python and (fault := interpreter.why_unfit(python, target)):
        fix = f"Run timeaware setup --scope {target.scope}, which picks another."
        return [Finding(f"The hooks' interpreter {python} is dead: {fault}", fix)]
    return []


def _recent_errors(state_folder: str, agent: str) -> list[Finding]:
    path = traces.log_file(state_folder, "errors")
    since = clock.utc(time.time() - DAY)
    recent = [
        row.get("error")
        for row in ledger.whole_rows((files.read(path) or b"").splitlines())
        if row.get("agent") == agent and row["at"] >= since
    ]
    if not recent:
        return []
    problem = f"The hook met {len(recent)} error(s) in the last day, most recently {recent[-1]}"
    return [
        Finding(problem, f"They are listed in {path}. If they go on after an upgrade, report them.")
    ]


def _finding(error: TimeawareError) -> Finding:
    return Finding(f"{error.path}: {error.problem}" if error.path else error.problem, error.fix)


def _split(sentences: str) -> Finding:
    problem, _, fix = sentences.partition(". ")
    return Finding(problem.rstrip("."), fix or "Nothing to do.")
