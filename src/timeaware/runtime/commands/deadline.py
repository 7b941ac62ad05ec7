"""Show, set or clear the deadline of one session, or of all."""

from __future__ import annotations

import argparse

from .. import settings
from ..base import clock
from ..base.clock import Zone
from ..base.errors import TimeawareError, usage_error
from ..base.table import printable
from ..core.state import State
from ..sessions import doing, lookup, session_deadline
from ..store import deadline_for_all
from ..store.sessions import Session

EXAMPLES = """
  timeaware deadline 45m                      for the session that is open in this folder
  timeaware deadline tomorrow 9am             or 17:00, 5pm, friday 5pm, in 2 hours
  timeaware deadline --all 5pm                for every session, and those that start later
  timeaware deadline off --session 4f2a       `timeaware sessions` lists the ids
"""
PAUSED = "timeaware is paused, so the model is told nothing."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="*", metavar="WHEN", help="a time, a duration, or off; none shows it")
    add("--all", action="store_true", help="every session of yours, and those that start later")
    add("--session", metavar="ID", help="default: the calling agent's, else the one open here")
    add("--agent", metavar="ID", type=str.lower, help="only this agent's sessions")


def run(options: argparse.Namespace) -> int:
    given, install, now = " ".join(options.words), options.install, clock.now()
    if options.all and (options.session or options.agent):
        raise usage_error("--all means every session", "Leave out --session and --agent.")
    if options.all:
        return _for_all(given, install, now)
    if options.session:
        found = [lookup.named(install, options.session, options.agent)]
    else:
        found = lookup.open_here(install, options.agent, now)
    if not found and not given and _has_one_for_all(install, now):
        return _for_all("", install, now)
    if not found:
        fix = "Start the agent here first, name a session with --session, or use --all for any."
        raise TimeawareError("no session is open in this folder", fix)
    if given and len(found) > 1:
        raise _several(found)
    for session in found:
        _for_one(session, given, install, now)
    return 0


def _for_one(session: Session, given: str, install: str, now: float) -> None:
    zone = lookup.zone_of(session, install)
    if given:
        session_deadline.change(session, _moment(given, now, zone), now)
    state = session.load()
    folder = f" in {state.folder}" if state.folder else ""
    print(printable(f"{session.agent} session {state.session or session.name}{folder}"))
    print(session_deadline.in_words(state, session.state_folder, now, zone))
    if given and doing.has_ended(state):
        print("That session has ended, so this counts only if you resume it.")
    if not settings.load(session.agent, install, state.folder).enabled:
        print(PAUSED)


def _for_all(given: str, install: str, now: float) -> int:
    chosen = settings.load("", install)
    zone = clock.choose_zone(chosen.timezone)
    if given:
        session_deadline.change_for_all(install, _moment(given, now, zone), now)
    print(session_deadline.in_words(State(), chosen.state_folder, now, zone))
    if not chosen.enabled:
        print(PAUSED)
    return 0


def _has_one_for_all(install: str, now: float) -> bool:
    return bool(deadline_for_all.in_force(State(), settings.load("", install).state_folder, now))


def _moment(given: str, now: float, zone: Zone) -> float | None:
    due, rest = session_deadline.understood(given, now, zone)
    if rest:
        fix = "Give the time alone here. A task can follow it only in a session."
        raise usage_error(f"{given!r} goes on after the time, with {rest!r}", fix)
    return due


def _several(found: list[Session]) -> TimeawareError:
    ids = [session.load().session for session in found]
    starts = lookup.shortest_starts(ids)
    listed = ", ".join(f"{starts[each]} ({session.agent})" for session, each in zip(found, ids))
    problem = printable(f"{len(found)} sessions are open in this folder: {listed}")
    return TimeawareError(problem, "Choose one with --session, or use --all.")
