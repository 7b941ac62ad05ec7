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


def has_foreign_variables(event: Event) -> bool:
    """Whether the hook's environment may be that of another session's terminal."""
    if not event.server:
        return False
    if not (ancestry := agent_and_above()):
        return True
    if event.server not in ancestry[0].command:
        return False
    alike = processes.running(ancestry[0].executable)
    terminals = [each.name for each in alike if event.server not in each.command]
    return len(ancestry) < 2 or terminals != [ancestry[1].name]


def agent_and_above() -> list[processes.Process]:
    # The shells that run the hook's own command lie between the hook and the agent.
    return list(dropwhile(lambda each: "timeaware-hook" in each.command, processes.ancestors()))


def drop_foreign_settings(event: Event, install: str) -> None:
    """Takes another terminal's settings out of the hook's environment.

    A variable may also come from the shell's profile, and so be meant for every session. Where
    ignoring one could lose or leak data, its safe part therefore stays: the state folder, a longer
    retention, and a wish that nothing be recorded.
    """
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
