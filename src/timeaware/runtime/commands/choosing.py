"""For a command that changes one session from a terminal: finds that session, and names it."""

from __future__ import annotations

import argparse

from .. import settings
from ..base.errors import TimeawareError
from ..base.table import printable
from ..sessions import doing, lookup
from ..store.sessions import Session

PAUSED = "timeaware is paused, so the model is told nothing."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--session", metavar="ID", help="default: the calling agent's, else the one open here")
    add("--agent", metavar="ID", type=str.lower, help="only this agent's sessions")


def candidates(options: argparse.Namespace, now: float) -> list[Session]:
    if options.session:
        return [lookup.named(options.install, options.session, options.agent)]
    return lookup.open_here(options.install, options.agent, now)


def only_one(found: list[Session], for_all: str) -> Session:
    """`for_all` is what to type to reach every session."""
    if len(found) == 1:
        return found[0]
    if not found:
        fix = f"Start the agent here first, name a session with --session, or use {for_all}."
        raise TimeawareError("no session is open in this folder", fix)
    ids = [session.load().session for session in found]
    starts = lookup.shortest_starts(ids)
    listed = ", ".join(f"{starts[each]} ({session.agent})" for session, each in zip(found, ids))
    problem = printable(f"{len(found)} sessions are open in this folder: {listed}")
    raise TimeawareError(problem, f"Choose one with --session, or use {for_all}.")


def report(session: Session, words: str, install: str, *, was_changed: bool) -> None:
    state = session.load()
    folder = f" in {state.folder}" if state.folder else ""
    print(printable(f"{session.agent} session {state.session or session.name}{folder}"))
    print(words)
    if was_changed and doing.has_ended(state):
        print("That session has ended, so this counts only if you resume it.")
    if not settings.load(session.agent, install, state.folder).enabled:
        print(PAUSED)
