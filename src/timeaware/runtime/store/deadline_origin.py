"""Whom TIMEAWARE_DEADLINE was given for. A variable is handed on, far beyond that session."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import dropwhile

from ..base import processes
from ..base.errors import TooNew
from ..core.context import Origin
from ..core.event import Event
from ..core.facts import deadline
from ..core.state import State, memory_in
from . import sessions

MOST_SESSIONS = 500


def of(given: str, event: Event, state_folder: str, now: float) -> Origin:
    # The shells that run the hook's own command lie between it and the agent.
    line = list(dropwhile(lambda each: "timeaware-hook" in each.command, processes.ancestors()))
    agent = line[0].name if line else str(event.process or "")
    if event.server and _may_be_another_terminals(event.server, line):
        return Origin(process=agent, is_own=False)
    outer, callers = {each.name for each in line[1:]}, sessions.callers()
    own_name = sessions.session_name(event.agent, event.session)
    for name, state in _those_given(given, state_folder):
        memory = memory_in(state, deadline.Memory)
        if agent and memory.deadline_process == agent:
            return Origin(process=agent, is_own=False, shared_due=_still_running(state, now))
        if name != own_name and (memory.deadline_process in outer or name.endswith(callers)):
            return Origin(process=agent, is_own=False)
    return Origin(process=agent)


def _may_be_another_terminals(server: str, line: list[processes.Process]) -> bool:
    """A shared server keeps the environment of the terminal that started it.

    That is known to be this session's only while it still runs, and no other terminal does.
    """
    if not line:
        return True
    if server not in line[0].command:
        return False
    terminals = [each for each in processes.running(line[0].program) if server not in each.command]
    return len(line) < 2 or [each.name for each in terminals] != [line[1].name]


def _those_given(given: str, state_folder: str) -> Iterator[tuple[str, State]]:
    for _, session in sessions.newest_first(state_folder)[:MOST_SESSIONS]:
        try:
            state = session.load()
        except (TooNew, OSError):
            continue
        if deadline.variable_in(state) == given:
            yield session.name, state


def _still_running(state: State, now: float) -> float | None:
    """What the agent's next session, as after /clear, takes over. A command's was not for it."""
    due = deadline.due_in(state)
    is_the_variables = not memory_in(state, deadline.Memory).deadline_by_command
    return due if is_the_variables and due is not None and due > now else None
