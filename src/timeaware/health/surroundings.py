"""What a hook needs around it: settings, an environment, an interpreter and room for state."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from timeaware import resources
from timeaware.install.agents.wiring import Wiring
from timeaware.install.finding import Finding, in_settings
from timeaware.install.launcher import interpreter, scripts
from timeaware.install.machine import Target
from timeaware.runtime import settings, when
from timeaware.runtime.alerts import routes
from timeaware.runtime.base import clock
from timeaware.runtime.base.durations import DAY
from timeaware.runtime.base.errors import TooNew
from timeaware.runtime.commands import config
from timeaware.runtime.store import sessions, traces
from timeaware.runtime.store.alerts import AlertRecord

from . import local_zone


def general_problems() -> list[Finding]:
    folder = config.working_folder()
    every = [settings.load(agent, folder=folder) for agent in ["", *resources.agent_ids()]]
    found = list(dict.fromkeys(each for chosen in every for each in in_settings(chosen)))
    given = os.environ.get("TIMEAWARE_DEADLINE")
    if given and when.moment(given, clock.now(), clock.Zone()) is None:
        found.append(Finding("TIMEAWARE_DEADLINE is not understood", when.EXAMPLES))
    if any(chosen.timezone == "local" for chosen in every):
        found += filter(None, [local_zone.why_unknown(os.environ.get("TZ", ""))])
    if any(chosen.enabled and chosen.alerts for chosen in every):
        found += _why_no_alerts(every[0])
    return found


def _why_no_alerts(chosen: settings.Settings) -> list[Finding]:
    if chosen.alert_after is None:
        fix = "Run: timeaware config alert_after 1m"
        return [Finding("Alerts are on, but alert_after is off, so none is sent", fix)]
    if obstacle := routes.why_unreachable(chosen):
        return [Finding(f"Alerts cannot arrive: {obstacle.problem}", obstacle.fix)]
    with suppress(OSError, TooNew):
        if problem := AlertRecord(chosen.state_folder).last_problem():
            fix = f"{routes.fix_for_a_failure(chosen)} Then run: timeaware sessions --test-alert"
            return [Finding(f"The last alert did not arrive: {problem}", fix)]
    return recent_errors(chosen.state_folder, "alerts")


def why_paused(chosen: settings.Settings, agent: str) -> Finding | None:
    """A finding if `enabled` is false. A slip in the settings is reported elsewhere."""
    source = chosen.sources["enabled"]
    if chosen.enabled or source == settings.UNREADABLE or source.endswith("after a slip"):
        return None
    whose = f" --agent {agent}" if agent in source else ""
    fix = f"Run: timeaware config{whose} enabled true"
    problem = f"timeaware is paused: enabled is false ({source})"
    if source == settings.LOCKED:
        return Finding(problem, "That is this machine's policy. Ask its administrator.")
    return Finding(problem, "Unset TIMEAWARE_ENABLED." if source == "environment" else fix)


def why_no_home(wiring: Wiring) -> Finding | None:
    """A finding if the hook's command needs HOME and the variable is not set."""
    machine = wiring.target.machine
    needs_home = wiring.manifest.command and machine.os != "windows" and not wiring.target.is_system
    if not needs_home or machine.environ.get("HOME"):
        return None
    fix = "Set it where the agent is started, or use --scope system."
    return Finding("HOME is not set, so the hook's command cannot find the launcher", fix)


def why_no_state(state_folder: str) -> Finding | None:
    wanted = Path(sessions.sessions_folder(state_folder))
    nearest = next(folder for folder in (wanted, *wanted.parents) if os.path.exists(folder))
    if nearest.is_dir() and os.access(nearest, os.W_OK) and shutil.disk_usage(nearest).free:
        return None
    problem = f"{nearest}: state cannot be saved there, so hooks stay silent"
    return Finding(problem, "Make room and make it writable, or set state_dir.")


def interpreter_problems(target: Target) -> list[Finding]:
    python = scripts.recorded_python(target)
    if python and (fault := interpreter.why_unfit(python, target)):
        fix = f"Run timeaware setup --scope {target.scope}, which picks another."
        return [Finding(f"The hooks' interpreter {python} is dead: {fault}", fix)]
    return []


def recent_errors(state_folder: str, agent: str) -> list[Finding]:
    path = traces.log_file(state_folder, "errors")
    try:
        recent = traces.errors_since(state_folder, agent, time.time() - DAY)
    except OSError as error:
        return [Finding(f"{path}: cannot be read ({error.strerror})", "Delete it.")]
    if not recent:
        return []
    problem = f"The hook met {len(recent)} error(s) in the last day, most recently {recent[-1]}"
    return [
        Finding(problem, f"They are listed in {path}. If they go on after an upgrade, report them.")
    ]
