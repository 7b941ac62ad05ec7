"""A server that several terminals share, such as Codex's daemon or OpenCode's service.

Such a server keeps the environment of whichever terminal started it. Its variables therefore say
nothing of a session, unless that terminal is the only one.
"""

from __future__ import annotations

import os
from itertools import dropwhile

from .. import settings
from ..base import processes
from ..core.event import Event
from ..settings.keys import KEYS

HURRY = "TIMEAWARE_HURRY"


def is_a_gateway(event: Event) -> bool:
    """Whether the agent's one process serves chats or schedules, and no terminal."""
    return event.platform not in ("", "cli")


def has_foreign_variables(event: Event) -> bool:
    """Whether the hook's environment may be that of another session's terminal."""
    if (ancestry := _server_and_above(event)) is None:
        return False
    if not ancestry:
        return True
    alike = processes.running(ancestry[0].executable)
    terminals = [each.name for each in alike if event.server not in each.command]
    return len(ancestry) < 2 or terminals != [ancestry[1].name]


def agent_and_above() -> list[processes.Process]:
    # The shells that run the hook's own command lie between the hook and the agent.
    return list(dropwhile(lambda each: "timeaware-hook" in each.command, processes.ancestors()))


def _server_and_above(event: Event) -> list[processes.Process] | None:
    """None if no shared server runs the hook, and empty if the processes cannot be seen."""
    if not event.server:
        return None
    ancestry = agent_and_above()
    return ancestry if not ancestry or event.server in ancestry[0].command else None


def drop_foreign_settings(event: Event, install: str) -> None:
    """Takes another terminal's settings out of the hook's environment.

    A variable may also come from the shell's profile, and so be meant for every session. Where
    ignoring one could lose or leak data, its safe part therefore stays: the state folder, a longer
    retention, and a wish that nothing be recorded.
    """
    # Hurry trades checks for speed, so even a server's only terminal cannot choose it this way.
    if HURRY in os.environ and (is_a_gateway(event) or _server_and_above(event) is not None):
        del os.environ[HURRY]
    names = [f"TIMEAWARE_{key.upper()}" for key in KEYS if key != "state_dir"]
    given = {name: os.environ[name] for name in names if name in os.environ}
    if not given or not has_foreign_variables(event):
        return
    foreign = settings.load(event.agent, install, event.folder)
    for name in given:
        del os.environ[name]
    own = settings.load(event.agent, install, event.folder)
    if own.enabled and own.ledger and not (foreign.enabled and foreign.ledger):
        os.environ["TIMEAWARE_LEDGER"] = "false"
    if own.retention and (not foreign.retention or foreign.retention > own.retention):
        os.environ["TIMEAWARE_RETENTION"] = given["TIMEAWARE_RETENTION"]
