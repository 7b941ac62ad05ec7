"""One row for each recent session."""

from collections.abc import Iterator
from typing import Any

from timeaware.runtime.base import clock, durations
from timeaware.runtime.commands import lookup
from timeaware.runtime.commands.table import table
from timeaware.terminal import tilde

STATUS_WORDS = {"waiting": "waiting for you", "repeating": "repeating a failure"}


def recent(install: str, since: float) -> list[dict[str, Any]]:
    return sorted(_rows(install, since), key=lambda row: row["idle_seconds"])


def as_text(rows: list[dict[str, Any]]) -> str:
    if not rows:
        return "No session in that time. Look further back with --since 7d."
    ids = [row["session"] for row in rows]
    lines = [
        (
            row["agent"],
            _shortest_start(row["session"], ids),
            durations.brief(row["length_seconds"]),
            durations.brief(row["idle_seconds"]),
            STATUS_WORDS.get(row["status"], row["status"]),
            tilde(row["folder"]) if row["folder"] else None,
        )
        for row in rows
    ]
    return table([("AGENT", "SESSION", "LENGTH", "IDLE", "STATUS", "FOLDER"), *lines])


def _rows(install: str, since: float) -> Iterator[dict[str, Any]]:
    now = clock.now()
    for used, session in lookup.known(install):
        if now - used > since:
            return
        state = session.load()
        if state.started is None:
            continue
        last = state.last_activity or used
        yield {
            "agent": session.agent,
            "session": state.session,
            "folder": state.folder or None,
            "status": state.status,
            "started_at": clock.utc(state.started),
            "last_activity_at": clock.utc(last),
            "length_seconds": max(0, round(last - state.started)),
            "idle_seconds": max(0, round(now - last)),
        }


def _shortest_start(session: str, others: list[str]) -> str:
    """Enough of the id for --session. Many ids start with the time, so 8 characters may not do."""
    for length in range(8, len(session)):
        if not any(other != session and other.startswith(session[:length]) for other in others):
            return session[:length]
    return session
