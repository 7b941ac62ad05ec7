"""Finds the session that a query means."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from math import inf
from typing import TYPE_CHECKING

from .. import AGENTS, settings
from ..base import clock, paths, project
from ..base.errors import TimeawareError, TooNew, suggestion, usage_error
from ..base.table import printable
from ..base.values import digest
from ..core.state import State
from ..store import recent, sessions
from . import doing

if TYPE_CHECKING:
    from ..store.formats.ledger_rows import Row


def known(install: str) -> list[tuple[float, sessions.Session]]:
    """Every stored session with the time of its last use, newest first."""
    folders = sorted(settings.state_folders(install))
    found = [entry for folder in folders for entry in sessions.newest_first(folder)]
    return sorted(found, key=lambda entry: entry[0], reverse=True)


def find(install: str, wanted: str | None, agent: str | None) -> sessions.Session | None:
    """The session named, else the caller's, else the newest in this folder, else the newest."""
    check_agent(agent, install)
    found = [s for _, s in known(install) if agent in (None, s.agent)]
    if wanted:
        return _named(found, wanted)
    callers = sessions.callers()
    calling = next((session for session in found if session.name.endswith(callers)), None)
    here = (session for session in found if _began_around_here(readable_state(session)))
    chosen = calling or next(here, None) or next(iter(found), None)
    if chosen:
        chosen.load()  # Refuses a session of a newer release, which would show as empty.
    return chosen


def named(install: str, wanted: str, agent: str | None) -> sessions.Session:
    check_agent(agent, install)
    return _named([s for _, s in known(install) if agent in (None, s.agent)], wanted)


def open_here(install: str, agent: str | None, now: float) -> list[sessions.Session]:
    """The calling agent's session, else all that are open in this working tree, newest first."""
    check_agent(agent, install)
    callers, found = sessions.callers(), []
    for session, state in _perhaps_open(install, now):
        is_calling = session.name.endswith(callers)
        if agent not in (None, session.agent) or not (is_calling or _is_in_this_tree(state)):
            continue
        if not doing.has_ended(state):
            if is_calling:
                return [session]
            found.append(session)
    return found


def in_this_project(install: str, agent: str | None) -> list[sessions.Session]:
    """The sessions of this repository and all its worktrees, oldest first."""
    check_agent(agent, install)
    here = project.repository(os.getcwd())
    found = [session for _, session in reversed(known(install)) if agent in (None, session.agent)]
    return [session for session in found if readable_state(session).repository == here]


def readable_state(session: sessions.Session) -> State:
    """The state, or an empty one with a warning, so that a newer release's hides no other."""
    try:
        return session.load()
    except TooNew as error:
        _say_left_out(error)
        return State()


def readable_rows(session: sessions.Session, since: float = 0, until: float = inf) -> Iterator[Row]:
    """The ledger's rows. A damaged or newer ledger gives a warning, and no error."""
    try:
        yield from session.ledger.read(since, until)
    except TimeawareError as error:
        _say_left_out(error)


def warn_of_slips(install: str) -> None:
    """Warns of mistakes in the settings, since they may have stopped some recording."""
    said = set()
    for agent in ["", *settings.agents_named(install)]:
        chosen = settings.load(agent, install, working_folder())
        if chosen.has_slip and not chosen.too_new:
            from ..settings import editing

            for problem in editing.problems(chosen):
                if problem not in chosen.refused and str(problem) not in said:
                    said.add(str(problem))
                    words = printable(f"{problem} {editing.consequence(chosen)}")
                    print(f"timeaware: {words}", file=sys.stderr)


def check_agent(agent: str | None, install: str) -> None:
    """Refuses an unknown agent. An id with stored sessions counts, since a shim picks its own."""
    if not agent or agent in AGENTS or os.path.exists(paths.users_folder(install, agent)):
        return
    if not any(session.agent == agent for _, session in known(install)):
        fix = f"{suggestion(agent, list(AGENTS))}The agents are {', '.join(AGENTS)}."
        raise usage_error(f"there is no agent {agent!r}", fix)


def working_folder() -> str:
    try:
        return os.getcwd()
    except OSError:
        return ""  # The working folder has been deleted.


def shortest_starts(ids: list[str]) -> dict[str, str]:
    """A unique prefix of each id. Many ids start with the time, so 8 characters may not do."""
    lengths = dict.fromkeys(sorted(ids), 8)
    for pair in zip(lengths, list(lengths)[1:]):
        shared = len(os.path.commonprefix(pair))  # noqa: RUF071
        for session in pair:
            lengths[session] = max(lengths[session], shared + 1)
    return {session: session[:length] for session, length in lengths.items()}


def zone_of(session: sessions.Session, install: str) -> clock.Zone:
    """The zone that this session's notes were in."""
    state = session.load()
    chosen = settings.load(session.agent, install, state.folder)
    return clock.choose_zone(chosen.timezone, state.zone)


def _named(sessions: list[sessions.Session], wanted: str) -> sessions.Session:
    ending = digest(wanted)
    if exact := [session for session in sessions if session.name.endswith(ending)]:
        return exact[0]
    begun = [s for s in sessions if readable_state(s).session.startswith(wanted)]
    if len(begun) != 1:
        problem = f"{len(begun) or 'no'} sessions match {wanted!r}"
        raise TimeawareError(problem, "`timeaware sessions` lists them.")
    return begun[0]


def _perhaps_open(install: str, now: float) -> Iterator[tuple[sessions.Session, State]]:
    """The sessions that may be open: those used lately, or with a known process of their own."""
    taken = set()
    for used, session in known(install):
        state = readable_state(session)
        process, _ = state.process or (None, "")
        has_own_process = doing.has_known_process(state) and process not in taken
        taken.add(process)
        if has_own_process or now - used < recent.LONGEST_LISTED:
            yield session, state


def _is_in_this_tree(state: State) -> bool:
    """A repository is not part of a session that was started above it."""
    if not os.path.isdir(state.folder) or not working_folder():
        return False
    if tree := project.checkout(os.path.realpath(working_folder())):
        own = (project.working_tree(state.folder), state.tree)
        return tree in (os.path.realpath(each) for each in own if each)
    return _began_around_here(state)


def _began_around_here(state: State) -> bool:
    if not os.path.isdir(state.folder):
        return False
    folder, here = os.path.realpath(state.folder), os.path.realpath(os.getcwd())
    # Everything lies inside a session that was started in the home folder.
    if folder == os.path.realpath(paths.home()):
        return here == folder
    return project.is_inside(here, folder)


def _say_left_out(error: TimeawareError) -> None:
    print(f"timeaware: left out: {printable(str(error))}", file=sys.stderr)
