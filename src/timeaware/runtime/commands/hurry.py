"""Ask one session for speed, which may mean fewer checks."""

from __future__ import annotations

import argparse

from .. import settings
from ..base import clock
from ..base.errors import usage_error
from ..core import assignments
from ..core.event import Event
from ..core.facts import hurry
from ..core.state import State
from ..sessions import changing, session_deadline
from ..settings import keys
from ..store.sessions import Session
from . import choosing

EXAMPLES = """
  timeaware hurry                      for the session that is open in this folder
  timeaware hurry off --session 4f2a   `timeaware sessions` lists the ids
  timeaware config hurry true          for every session
"""
FOR_ALL = "`timeaware config hurry true`"
FLAG_FOR_ALL = ("--all", "-all", "\u2013all", "\u2014all")  # Some keyboards join two dashes.
ON, OFF = ("", "up", *keys.YES), (*session_deadline.OFF, *keys.NO)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("switch", nargs="?", type=str.lower, choices=("on", "off"), default="on")
    choosing.add_arguments(parser)


def run(options: argparse.Namespace) -> int:
    now = clock.now()
    session = choosing.only_one(choosing.candidates(options, now), FOR_ALL)
    obey(options.switch, session, now)
    state = session.load()
    chosen = settings.load(session.agent, options.install, state.folder)
    choosing.report(session, in_words(state, chosen), options.install, was_changed=True)
    return 0


def obey(line: str, session: Session, now: float, typed: Event | None = None) -> str:
    """Takes what follows `hurry`, and returns the task, if that is one."""
    first, *rest = line.lower().strip(".!").split(maxsplit=1) or [""]
    if first.rstrip(":,") == "off" and rest:
        raise usage_error("hurry off takes no task", "Send the two on separate lines.")
    if first in FLAG_FOR_ALL:
        raise usage_error("hurry takes no --all", f"In a terminal, run {FOR_ALL}.")
    task = line if rest or first not in ON + OFF else ""
    with changing.state_of(session, now, typed) as state:
        if task:
            hurry.set_for_task(state, now)
        else:
            hurry.set_for_session(state, hurries=first in ON)
    return task


def in_words(state: State, chosen: settings.Settings) -> str:
    switch = "on" if hurry.is_on(state, chosen) else "off"
    if chosen.sources["hurry"] == settings.LOCKED:
        return f"Hurry is locked {switch} by this machine's settings."
    if assignments.is_open(state, "hurry"):
        return "Hurry is on for this task."
    return f"Hurry is {switch} for this session."
