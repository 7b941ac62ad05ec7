"""Print one line for an agent's status bar. Its payload is on standard input."""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress

from .. import settings
from ..base import clock, time_limits
from ..base.durations import brief, two_units
from ..base.table import printable
from ..base.values import text
from ..core.deadlines import Deadline
from ..core.facts import hurry
from ..sessions import doing, naming
from ..store import deadline_for_all, recent, sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    import argparse
    from typing import NoReturn

EXAMPLES = """
  timeaware statusline   prints, say: 22:50 | turn 4m12s | 20m left | 2 others need you
"""
LARGEST_PAYLOAD = 2**20
PAYLOAD_WAIT = 1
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
        _others(chosen.state_folder, session_id and own.name, install, now),
        SLIP if chosen.has_slip else "",
    ]
    return " | ".join(filter(None, parts))


def _print_line(install: str) -> None:
    try:
        payload = json.loads(_input().decode().strip() or "{}")
        # Only the payload tells the agent, since one script may serve Claude Code and Copilot CLI.
        agent = "copilot" if "session-state" in text(payload.get("transcript_path")) else "claude"
        if shown := line(agent, text(payload.get("session_id")), text(payload.get("cwd")), install):
            print(shown, flush=True)
    except Exception:
        return  # An error would stay on the person's screen.


def _input() -> bytes:
    """tmux's bar gives no payload, and some callers leave the input open."""
    chunks: list[bytes] = []

    def read() -> None:
        while sum(map(len, chunks)) < LARGEST_PAYLOAD and (chunk := os.read(0, 2**16)):
            chunks.append(chunk)

    if sys.stdin and not sys.stdin.isatty():
        with suppress(TimeoutError):
            time_limits.within(PAYLOAD_WAIT, read)
    return b"".join(chunks)


def _time_left(deadline: Deadline | None, now: float) -> str:
    if deadline is None:
        return ""
    due = deadline.due
    return f"{brief(due - now)} left" if now < due else f"deadline passed {brief(now - due)} ago"


def _others(state_folder: str, own: str, install: str, now: float) -> str:
    """`own` is empty where the line is no session's, as in tmux's bar."""
    others = [state for session, state in recent.states(state_folder, now) if session.name != own]
    needy = [state for state in others if doing.of(state, install, now).needs_person]
    if len(needy) != 1:
        return f"{len(needy)} {'others' if own else 'sessions'} need you" if needy else ""
    (state,) = needy
    return printable(f"{naming.who(state.agent, naming.name(state), state.folder)} needs you")
