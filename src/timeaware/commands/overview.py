"""What bare `timeaware` prints: how things stand, and what to do next."""

import argparse
from contextlib import suppress

from timeaware.health import silence
from timeaware.install import request, status
from timeaware.install.agents import manifest
from timeaware.install.machine import SCOPES, Machine, Target
from timeaware.install.planning import plan
from timeaware.runtime.base.advice import runnable
from timeaware.runtime.base.durations import DAY
from timeaware.runtime.base.errors import TimeawareError
from timeaware.runtime.core.doing_kinds import AT_WORK
from timeaware.runtime.sessions import lookup, session_rows
from timeaware.terminal import count, wrap

from . import status as status_command

OTHER_STATES = {
    "absent": "is not set up",
    "outdated": "is out of date",
    "needs-action": "needs a step from you",
    "conflict": "cannot be set up as things are",
}


def run(install: str) -> int:
    parser = argparse.ArgumentParser()
    status_command.add_arguments(parser)
    asked = request.from_options(parser.parse_args([]), read_only=True)
    found = status.of_status(plan.setup(asked))
    wired = [agent.name for agent in found.agents if agent.state == "current"]
    others = [agent for agent in found.agents if agent.state not in ("current", "unsupported")]
    lines = list(found.warnings)
    if wired:
        lines.append(f"timeaware is set up in {', '.join(wired)}.")
    for state, words in OTHER_STATES.items():
        if names := [agent.name for agent in others if agent.state == state]:
            lines.append(f"It {words} in {', '.join(names)}.")
    if not (wired or others):
        lines.append("timeaware is not set up, and no coding agent was found on this machine.")
    about_sessions, next_step = _sessions(install)
    if others or not wired:
        needs_only_setup = all(agent.state != "needs-action" for agent in found.agents)
        next_step = "timeaware setup" if needs_only_setup else "timeaware status"
    if silent := [agent.name for agent in found.agents if _is_silent(agent, asked.target.machine)]:
        lines.append(f"Its hook never ran in the newest session of {', '.join(silent)}.")
        next_step = "timeaware doctor"
    print(*map(wrap, lines + about_sessions), sep="\n")
    print(runnable(f"\nNext: {next_step}\nEvery command: timeaware --help"))
    return 0


def _is_silent(agent: status.AgentResult, machine: Machine) -> bool:
    """Whether the hook missed the agent's newest session, at any scope that wires it."""
    for scope in SCOPES:
        if scope == "user" and agent.state == "absent":
            continue
        plugin = agent.plugin if scope == "user" else None
        with suppress(TimeawareError):  # Doctor reports what cannot be read.
            if silence.unheard_session(manifest.load(agent.id), Target(machine, scope), plugin):
                return True
    return False


def _sessions(install: str) -> tuple[list[str], str]:
    """The lines to print about sessions, and the command that shows more."""
    if not lookup.known(install):
        return [], "timeaware learn"
    rows = session_rows.read(install, DAY)
    waiting = sum(row.needs_you for row in rows)
    working = sum(row.doing in (*AT_WORK, "background") for row in rows)
    if not (waiting or working):
        return ["No session needs you or is at work."], "timeaware report"
    words = f"{count(waiting, 'session')} waiting for you, and {working} at work."
    return [f"There {'is' if waiting == 1 else 'are'} {words}"], "timeaware sessions"
