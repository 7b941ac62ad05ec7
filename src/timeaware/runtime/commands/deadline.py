"""Show, set or clear the deadline of one session, or of all."""

from __future__ import annotations

import argparse

from .. import settings
from ..base import clock
from ..base.clock import Zone
from ..base.errors import usage_error
from ..core.state import State
from ..sessions import lookup, session_deadline
from ..store import deadline_for_all
from . import choosing

EXAMPLES = """
  timeaware deadline 45m                      for the session that is open in this folder
  timeaware deadline tomorrow 9am             or 17:00, 5pm, friday 5pm, in 2 hours
  timeaware deadline --all 5pm                for every session, and those that start later
  timeaware deadline off --session 4f2a       `timeaware sessions` lists the ids
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="*", metavar="WHEN", help="a time, a duration, or off; none shows it")
    add("--all", action="store_true", help="every session of yours, and those that start later")
    choosing.add_arguments(parser)


def run(options: argparse.Namespace) -> int:
    given, install, now = " ".join(options.words), options.install, clock.now()
    if options.all and (options.session or options.agent):
        raise usage_error("--all means every session", "Leave out --session and --agent.")
    if options.all:
        return _for_all(given, install, now)
    found = choosing.candidates(options, now)
    if not found and not given and _has_one_for_all(install, now):
        return _for_all("", install, now)
    for session in found if found and not given else [choosing.only_one(found, "--all")]:
        zone = lookup.zone_of(session, install)
        if given:
            session_deadline.change(session, _moment(given, now, zone), now)
        words = session_deadline.in_words(session.load(), session.state_folder, now, zone)
        choosing.report(session, words, install, was_changed=bool(given))
    return 0


def _for_all(given: str, install: str, now: float) -> int:
    chosen = settings.load("", install)
    zone = clock.choose_zone(chosen.timezone)
    if given:
        session_deadline.change_for_all(install, _moment(given, now, zone), now)
    print(session_deadline.in_words(State(), chosen.state_folder, now, zone))
    if not chosen.enabled:
        print(choosing.PAUSED)
    return 0


def _has_one_for_all(install: str, now: float) -> bool:
    return bool(deadline_for_all.in_force(State(), settings.load("", install).state_folder, now))


def _moment(given: str, now: float, zone: Zone) -> float | None:
    due, rest = session_deadline.understood(given, now, zone)
    if rest:
        fix = "Give the time alone here. A task can follow it only in a session."
        raise usage_error(f"{given!r} goes on after the time, with {rest!r}", fix)
    return due
