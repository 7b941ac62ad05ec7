"""Print one line for an agent's status bar. Its payload is on standard input."""

from __future__ import annotations

import json
import os
import sys

from .. import settings
from ..base import clock, time_limits
from ..base.durations import brief, two_units
from ..base.errors import TooNew
from ..base.table import printable
from ..base.values import text
from ..core.deadlines import Deadline
from ..core.facts import hurry
from ..sessions import doing
from ..store import deadline_for_all, recent, sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    import argparse
    from typing import NoReturn

EXAMPLES = """
  timeaware statusline   prints, say: 22:50 | turn 4m12s | 20m left | 2 others need you
"""
LARGEST_PAYLOAD = 2**20
LONGEST_RUN = 1.8
SLIP = "timeaware: a settings file has a mistake; run timeaware status"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The command takes no arguments."""


def run(options: argparse.Namespace) -> int:
    _print_line(options.install)
    return 0


def print_and_exit(install: str) -> NoReturn:
    time_limits.exit_after(LONGEST_RUN)
    _print_line(install)
    os._exit(0)


def line(agent: str, session_id: str, folder: str, install: str) -> str:
    chosen = settings.load(agent, install, folder)
    if not chosen.enabled or chosen.too_new:
        return SLIP if chosen.has_slip else ""
    own = sessions.Session(chosen.state_folder, sessions.session_name(agent, session_id))
    state, now = own.load(), clock.now()
    current = doing.of(state, install, now)
    turn_started = doing.turn_started(current, state)
    parts = [
        clock.choose_zone(chosen.timezone, state.zone).short(now),
        "" if turn_started is None else f"turn {two_units(now - turn_started)}",
        printable(current.words(now)) if current.call else "",
        _time_left(deadline_for_all.in_force(state, chosen.state_folder, now), now),
        "hurry" if hurry.is_on(state, chosen) else "",
        _others(chosen.state_folder, own.name, install, now),
        SLIP if chosen.has_slip else "",
    ]
    return " | ".join(filter(None, parts))


def _print_line(install: str) -> None:
    try:
        raw = b"{}" if sys.stdin.isatty() else sys.stdin.buffer.read(LARGEST_PAYLOAD)
        payload = json.loads(raw.decode())
        # Only the payload tells the agent, since one script may serve Claude Code and Copilot CLI.
        agent = "copilot" if "session-state" in text(payload.get("transcript_path")) else "claude"
        if shown := line(agent, text(payload.get("session_id")), text(payload.get("cwd")), install):
            print(shown, flush=True)
    except Exception:
        return  # An error would stay on the person's screen.


def _time_left(deadline: Deadline | None, now: float) -> str:
    if deadline is None:
        return ""
    due = deadline.due
    return f"{brief(due - now)} left" if now < due else f"deadline passed {brief(now - due)} ago"


def _others(state_folder: str, own: str, install: str, now: float) -> str:
    names = [name for name in recent.session_names(state_folder, now) if sessions.is_name(name)]
    others = [sessions.Session(state_folder, name) for name in names if name != own]
    count = sum(_needs_person(session, install, now) for session in others)
    return {0: "", 1: "1 other needs you"}.get(count, f"{count} others need you")


def _needs_person(session: sessions.Session, install: str, now: float) -> bool:
    try:
        state = session.load()
    except (TooNew, OSError):
        return False
    return state.started is not None and doing.of(state, install, now).needs_person
