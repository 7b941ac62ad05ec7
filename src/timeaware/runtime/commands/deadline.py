"""Show, set or clear a session's deadline."""

from __future__ import annotations

import argparse

from .. import settings
from ..base import clock
from ..base.errors import TimeawareError
from . import lookup, session_deadline
from .table import printable

EXAMPLES = """
  timeaware deadline 45m                      for the newest session in this folder
  timeaware deadline tomorrow 9am             or 17:00, 17h00, 5pm, in 2 hours
  timeaware deadline off --session 4f2a       `timeaware sessions` lists the ids
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="*", metavar="WHEN", help="a time, a duration, or off; none shows it")
    add("--session", metavar="ID", help="default: the calling agent's, else the newest here")
    add("--agent", metavar="ID", type=str.lower, help="only this agent's sessions")


def run(options: argparse.Namespace) -> int:
    session = lookup.find(options.install, options.session, options.agent)
    if session is None:
        fix = "Send an agent a prompt first, or start it with TIMEAWARE_DEADLINE set."
        raise TimeawareError("there is no session yet", fix)
    zone, now = lookup.zone_of(session, options.install), clock.now()
    if options.words:
        due = session_deadline.understood(" ".join(options.words), now, zone)
        session_deadline.change(session, due, now)
    state = session.load()
    folder = f" in {state.folder}" if state.folder else ""
    print(printable(f"{session.agent} session {state.session or session.name}{folder}"))
    print(session_deadline.in_words(state, now, zone))
    if not settings.load(session.agent, options.install, state.folder).enabled:
        print("timeaware is paused, so the model is told nothing.")
    return 0
