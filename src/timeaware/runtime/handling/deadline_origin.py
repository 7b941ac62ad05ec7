"""Where a session's deadline comes from, if no command gave it one.

TIMEAWARE_DEADLINE is handed on far beyond the session that it was given for, and `/clear` starts a
session that the person takes for the same one.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..base import processes
from ..base.errors import TooNew
from ..core import deadlines
from ..core.context import Origin
from ..core.event import Event
from ..core.state import State, memory_in
from ..store import sessions
from . import shared_server

MOST_SESSIONS = 500
AT_ONCE = 10  # seconds between one session's end and the next one's start


def of(given: str, event: Event, state_folder: str, now: float) -> Origin:
    ancestry = shared_server.agent_and_above()
    agent = ancestry[0].name if ancestry else str(event.process or "")
    if shared_server.has_foreign_variables(event):
        return Origin(process=agent, is_own=False)
    outer, callers = {each.name for each in ancestry[1:]}, sessions.callers()
    own_name = sessions.session_name(event.agent, event.session)
    for name, state in _newest_first(state_folder):
        if deadlines.variable_in(state) != given:
            continue
        memory = memory_in(state, deadlines.Memory)
        if agent and memory.deadline_process == agent:
            return Origin(process=agent, is_own=False, shared_due=_still_running(state, now))
        if name != own_name and (memory.deadline_process in outer or name.endswith(callers)):
            return Origin(process=agent, is_own=False)
    return Origin(process=agent)


def before_clear(event: Event, state_folder: str, now: float) -> State | None:
    """The session that this new one replaces."""
    if shared_server.is_a_gateway(event) or (event.server and not event.follows_clear):
        return None  # One process serves many people, or many terminals.
    process = (event.process, processes.pid_namespace()) if event.process else None
    own_name = sessions.session_name(event.agent, event.session)
    alike = (
        state
        for name, state in _newest_first(state_folder, event.agent)
        if name != own_name and (tuple(state.process) if state.process else None) == process
        if (process and not event.server) or state.folder == event.folder
    )
    if (last := next(alike, None)) is None:
        return None
    has_given_way = last.status == "ended" and (process or now - (last.turn_ended or 0) < AT_ONCE)
    if not has_given_way:
        if not event.follows_clear:
            return None
        if (not process or shared_server.has_foreign_variables(event)) and list(alike):
            return None  # Several sessions could be the one that was cleared.
    return last


def _newest_first(state_folder: str, agent: str = "") -> Iterator[tuple[str, State]]:
    for _, session in sessions.newest_first(state_folder)[:MOST_SESSIONS]:
        try:
            if agent in ("", session.agent):
                yield session.name, session.load()
        except (TooNew, OSError):
            continue


def _still_running(state: State, now: float) -> float | None:
    """The running deadline from TIMEAWARE_DEADLINE, which the agent's next session takes over."""
    due = deadlines.own_due(state)
    is_the_variables = not memory_in(state, deadlines.Memory).deadline_by_command
    return due if is_the_variables and due is not None and due > now else None
