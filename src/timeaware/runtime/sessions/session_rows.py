"""One reading of the recent sessions of every agent."""

from __future__ import annotations

from functools import lru_cache

from .. import settings
from ..base import clock, project
from ..base.record import Record
from ..core import deadlines
from ..core.state import State
from ..store import deadline_for_all, recent
from . import doing, lookup, naming


class Row(Record):
    """One session, with the fields of `sessions --json`."""

    agent: str
    session: str
    name: str | None
    folder: str | None
    branch: str | None
    terminal: str | None
    status: str
    doing: str
    words: str
    needs_you: bool
    task: str | None
    task_seconds: int | None
    usual_seconds: int | None
    overdue_seconds: int | None
    deadline_passed_at: str | None
    deadline_seconds: int | None  # left, and below 0 once the deadline has passed
    started_at: str
    last_activity_at: str
    length_seconds: int
    idle_seconds: int
    waiting_seconds: int | None
    turn_seconds: int | None


def read(install: str, since: float) -> list[Row]:
    """A row for each recent session, last active first. An older one is listed if overdue."""
    reading, rows, older = Reading(install), [], 0
    for used, session in lookup.known(install):
        is_recent = reading.now - used <= since
        older += not is_recent
        if older > recent.MOST_SESSIONS:
            break
        state = lookup.readable_state(session)
        if state.started is None or not (is_recent or doing.has_known_process(state)):
            continue
        row = reading.row(session.agent, state, used)
        if is_recent or row.doing == "overdue":
            rows.append(row)
    return sorted(rows, key=lambda row: row.idle_seconds)


class Reading:
    def __init__(self, install: str) -> None:
        self.now, self._install = clock.now(), install
        self._branch = lru_cache(None)(project.branch)
        self._for_all = lru_cache(None)(self._deadline_for_all)

    def row(self, agent: str, state: State, used: float) -> Row:
        last, current = state.last_activity or used, doing.of(state, self._install, self.now)
        call, started = current.call, state.started or last
        # The folder's branch today says nothing of a session that is over, nor does its terminal.
        is_open = current.kind != "ended"
        known = deadlines.of(state, self._for_all(agent), self.now) if is_open else []
        passed = deadlines.passed(known, self.now)
        in_force = deadlines.running(known, self.now) or passed
        return Row(
            agent=agent,
            session=state.session,
            name=naming.name(state),
            folder=state.folder or None,
            branch=self._branch(state.tree or state.folder) if state.folder and is_open else None,
            terminal=state.terminal if state.terminal and is_open else None,
            status=doing.status(current, state),
            doing=current.kind,
            words=current.words(self.now),
            needs_you=current.needs_person,
            task=call.name if call else None,
            task_seconds=self._age(call.started) if call else None,
            usual_seconds=round(call.usual.typical) if call and call.usual else None,
            overdue_seconds=round(call.late_by) if call and call.late_by is not None else None,
            deadline_passed_at=clock.utc(passed.due) if passed else None,
            deadline_seconds=round(in_force.due - self.now) if in_force else None,
            started_at=clock.utc(started),
            last_activity_at=clock.utc(last),
            length_seconds=max(0, round(last - started)),
            idle_seconds=self._age(last) or 0,
            waiting_seconds=self._age(doing.waiting_since(current, state)),
            turn_seconds=self._age(doing.turn_started(current, state)),
        )

    def _age(self, moment: float | None) -> int | None:
        return None if moment is None else max(0, round(self.now - moment))

    def _deadline_for_all(self, agent: str) -> deadlines.Deadline | None:
        return deadline_for_all.read(settings.load(agent, self._install).state_folder)
