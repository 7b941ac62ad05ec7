"""One row for each recent session, with those that need the person first."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from timeaware.runtime.base import clock, durations, project
from timeaware.runtime.commands import lookup, session_status
from timeaware.runtime.commands.table import table
from timeaware.terminal import count, tilde

STATUS_WORDS = {
    "needs-approval": "needs approval",
    "waiting": "waiting for you",
    "repeating": "repeating a failure",
}
ORDER = (*session_status.NEEDS_PERSON, "repeating", "working", "unknown", "ended")


@dataclass
class Row:
    """Its fields are those of `--json`."""

    agent: str
    session: str
    folder: str | None
    branch: str | None
    status: str
    started_at: str
    last_activity_at: str
    length_seconds: int
    idle_seconds: int
    waiting_seconds: int | None
    turn_seconds: int | None


def recent(install: str, since: float) -> list[Row]:
    """The last active first."""
    return sorted(_rows(install, since), key=lambda row: row.idle_seconds)


def as_text(rows: list[Row], *, with_ended: bool) -> str:
    shown = [row for row in rows if with_ended or row.status != "ended"]
    shown.sort(key=lambda row: ORDER.index(row.status))
    hidden = len(rows) - len(shown)
    more = f"{count(hidden, 'ended session')}: add --all to see {'it' if hidden == 1 else 'them'}."
    if not shown:
        return more if hidden else "No session in that time. Look further back with --since 7d."
    ids, folder = lookup.shortest_starts([row.session for row in rows]), cache(tilde)
    lines = [
        (
            row.agent,
            ids[row.session],
            STATUS_WORDS.get(row.status, row.status),
            _brief(row.waiting_seconds),
            _brief(row.turn_seconds),
            _brief(row.idle_seconds),
            row.branch,
            folder(row.folder) if row.folder else None,
        )
        for row in shown
    ]
    head = "AGENT", "SESSION", "STATUS", "WAITED", "TURN", "IDLE", "BRANCH", "FOLDER"
    return table([head, *lines]) + (f"\n{more}" if hidden else "")


def _rows(install: str, since: float) -> Iterator[Row]:
    now, branch = clock.now(), cache(project.branch)

    def age(moment: float | None) -> int | None:
        return None if moment is None else max(0, round(now - moment))

    for used, session in lookup.known(install):
        if now - used > since:
            return
        state = lookup.readable_state(session)
        if state.started is None:
            continue
        last, current = state.last_activity or used, session_status.of(state, now)
        yield Row(
            agent=session.agent,
            session=state.session,
            folder=state.folder or None,
            # The folder's branch today says nothing of a session that is over.
            branch=branch(state.tree or state.folder)
            if state.folder and current.status != "ended"
            else None,
            status=current.status,
            started_at=clock.utc(state.started),
            last_activity_at=clock.utc(last),
            length_seconds=max(0, round(last - state.started)),
            idle_seconds=age(last) or 0,
            waiting_seconds=age(current.waiting_since),
            turn_seconds=age(current.turn_started),
        )


def _brief(seconds: int | None) -> str | None:
    return None if seconds is None else durations.brief(seconds)
