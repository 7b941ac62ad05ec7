"""Show one session's settings, next stamp and recent notes."""

from __future__ import annotations

import argparse
from collections import deque

from .. import settings
from ..base import clock
from ..core.event import MAIN
from ..core.facts import stamp
from ..core.state import ModelContext, memory_in
from ..store import sessions
from .config import overview

EXAMPLES = """
  timeaware show pi SESSION   what /timeaware show prints
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("agent")
    parser.add_argument("session")


def run(options: argparse.Namespace) -> int:
    chosen = settings.load(options.agent, options.install)
    session = sessions.Session(
        chosen.state_folder, sessions.session_name(options.agent, options.session)
    )
    state = session.load()
    chosen = settings.load(options.agent, options.install, state.folder)
    if chosen.alert_command:  # The command may hold a token, and a gateway has many readers.
        chosen.alert_command = "(set)"
    due = _next_stamp(state.model_contexts.get(MAIN), chosen)
    notes = deque(session.ledger.notes(), 5)
    print(overview(chosen), f"\nNext stamp: {due}", "\nRecent notes:", *notes or ["none"], sep="\n")
    return 0


def _next_stamp(model: ModelContext | None, chosen: settings.Settings) -> str:
    if not chosen.enabled or chosen.stamp == "none":
        return "none, with these settings"
    last = memory_in(model, stamp.ModelMemory).stamped if model else None
    if last is None:
        return "with the next message"
    zone, now = clock.Zone(chosen.timezone), clock.now()
    due = stamp.next_after(last, chosen, zone)
    if due is None:
        return "only after a gap"
    return "with the next message" if due <= now else f"after {zone.seen_from(now, due)}"
