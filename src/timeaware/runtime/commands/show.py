"""Show one session's settings, next stamp and recent notes."""

from __future__ import annotations

import argparse
from collections import deque

from .. import settings
from ..base import clock, durations
from ..core.state import MAIN, Reader
from ..store import ledger, sessions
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
    due = _next_stamp(state.readers.get(MAIN), chosen)
    notes = deque((row["text"] for row in ledger.read(session) if row.get("kind") == "note"), 5)
    print(overview(chosen), f"\nNext stamp: {due}", "\nRecent notes:", *notes or ["none"], sep="\n")
    return 0


def _next_stamp(reader: Reader | None, chosen: settings.Settings) -> str:
    if not chosen.enabled or chosen.stamp == "none":
        return "none, with these settings"
    if reader is None or reader.stamped is None:
        return "with the next message"
    zone, last = clock.Zone(chosen.timezone), reader.stamped
    periods = [(durations.HOUR, chosen.hourly), (durations.DAY, chosen.midnight)]
    moments = [
        last + size - (last + zone.offset(last)) % size for size, wanted in periods if wanted
    ]
    if chosen.interval is not None:
        moments.append(last + chosen.interval)
    if not moments:
        return "only after a gap"
    due, now = min(moments), clock.now()
    return "with the next message" if due <= now else f"after {zone.seen_from(now, due)}"
