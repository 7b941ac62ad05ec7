"""Stores what is new in the sessions that were played.

History is written first and a ledger last. After a kill, the ledger shows what is still to do, and
writing the same runs to the history or the state again changes nothing.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING

from timeaware.runtime.base import files
from timeaware.runtime.base.clock import from_utc
from timeaware.runtime.base.errors import TimeawareError
from timeaware.runtime.core import jobs
from timeaware.runtime.core.state import State
from timeaware.runtime.sessions import doing
from timeaware.runtime.settings import Settings
from timeaware.runtime.store import migration, sessions
from timeaware.runtime.store.formats.ledger_rows import call_key
from timeaware.runtime.store.history import History
from timeaware.runtime.store.sessions import Session

from . import matching
from .playing import Lesson, Played

if TYPE_CHECKING:
    from timeaware.runtime.core.usual_time import Forms
    from timeaware.runtime.store.formats.ledger_rows import Row

LOCK_WAIT = 10


@dataclass
class News:
    lessons: list[Lesson]
    has_earlier: bool  # Some rows are older than the time that was asked for.
    has_later: bool  # Some rows are left for the hook, or for a later run.


class Keeper:
    """Stores one agent's sessions in batches, since they write to the same history files."""

    def __init__(self, agent: str, chosen: Settings, now: float) -> None:
        self._agent, self._settings, self._now = agent, chosen, now
        self._pending: dict[str, tuple[list[State], list[Lesson]]] = {}
        self.rows_pending = 0

    def take(self, played: Played, earliest: float) -> News:
        session = self._session(sessions.session_name(self._agent, played.state.session))
        state, stored = session.load(), self._rows(session)
        rows = [lesson.row for lesson in played.lessons if lesson.row["kind"] != "call_end"]
        for name in self._relatives.of(session.name, rows):
            rows = matching.unmatched(rows, self._rows(self._session(name)), matching.IN_A_RELATIVE)
        rows = matching.unmatched(rows, stored, matching.IN_ITS_SESSION)
        latest = min(played.unsettled_from, _left_to_the_hook_from(state, self._now))
        times = list(map(matching.time_of, rows))
        timed = [(at, row) for at, row in zip(times, rows, strict=True) if earliest <= at < latest]
        new = [row for _, row in timed]
        ends = _ends_of_jobs(played, [*stored, *new], state)
        wanted = set(map(id, [*new, *(end for end in ends if from_utc(end["at"]) < latest)]))
        lessons = [lesson for lesson in played.lessons if id(lesson.row) in wanted]
        if lessons:
            states, earlier = self._pending.setdefault(session.name, ([], []))
            states.append(played.state)
            earlier += lessons
            self.rows_pending += len(lessons)
            self._relatives.add(session.name, timed)
        has_later = len(wanted) < len(new) + len(ends) or max(times, default=0) >= latest
        return News(lessons, min(times, default=inf) < earliest, has_later)

    def store(self) -> Iterator[list[Lesson]]:
        """Yields each session's lessons once they are on disk."""
        learnt: dict[tuple[str, str], Forms] = {}
        for _, lessons in self._pending.values():
            for repository, task, form, run in (lesson.run for lesson in lessons if lesson.run):
                learnt.setdefault((repository, task), {}).setdefault(form, []).append(run)
        for (repository, task), forms in learnt.items():
            History(repository, self._settings, self._now).merge(task, forms)
        for name, (states, lessons) in self._pending.items():
            session = self._session(name)
            with files.Lock(session.lock_file, LOCK_WAIT):
                self._update_state(session, states)
                session.ledger.insert([row for each in lessons for row in (*each.waits, each.row)])
            yield lessons
        self._pending, self.rows_pending = {}, 0

    def _update_state(self, session: Session, learnt: list[State]) -> None:
        state = session.load()
        if not state.is_keyed:
            migration.upgrade_state(session, state)
        is_over = _left_to_the_hook_from(state, self._now) == inf
        for each in learnt:
            state = _with_its_past(state, each, is_over=is_over)
        state.own_retention = state.own_retention or self._settings.retention_in_environment
        used = max(files.modified(session.state_file) or 0, state.last_activity or 0)
        session.save(state, used or state.started or self._now)

    def _session(self, name: str) -> Session:
        return Session(self._settings.state_folder, name)

    def _rows(self, session: Session) -> list["Row"]:
        _, lessons = self._pending.get(session.name, ([], []))
        pending = [row for lesson in lessons for row in (*lesson.waits, lesson.row)]
        return [*session.ledger.read(), *pending]

    @cached_property
    def _relatives(self) -> matching.Relatives:
        """An index of the agent's ledgers. It is slow to build, so it waits until first needed."""
        relatives = matching.Relatives()
        for _, session in sessions.newest_first(self._settings.state_folder):
            if session.agent == self._agent:
                # An error is reported when that session's own transcript is read.
                with suppress(OSError, TimeawareError):
                    rows = session.ledger.read()
                    relatives.add(session.name, [(matching.time_of(row), row) for row in rows])
        return relatives


def _left_to_the_hook_from(state: State, now: float) -> float:
    """The moment from which to leave rows to the hook: an open session's present turn."""
    if state.started is None or doing.has_ended(state):
        return inf
    return state.turn_started or state.last_activity or state.started


def _ends_of_jobs(played: Played, rows: list["Row"], state: State) -> list["Row"]:
    """The ends of jobs that `rows` show as still running, and that the hook is not following."""
    ended = {call_key(row) for row in rows if row["kind"] == "call_end"}
    running = {call_key(row) for row in rows if row.get("outcome") == "running"} - ended
    followed = {job.call_id for job in jobs.known(state).values()}
    ends = (lesson.row for lesson in played.lessons if lesson.row["kind"] == "call_end")
    return [end for end in ends if call_key(end) in running and end["tool_use_id"] not in followed]


def _with_its_past(state: State, learnt: State, *, is_over: bool) -> State:
    if state.started is None or (state.was_learnt and (learnt.started or inf) < state.started):
        state.agent, state.session, state.folder = learnt.agent, learnt.session, learnt.folder
        state.repository, state.tree = learnt.repository, learnt.tree
        state.inherited = True  # No note was sent, so nothing is known of compactions.
    state.started = min(state.started or inf, learnt.started or inf)
    state.turns = max(state.turns, learnt.turns)
    if is_over and (learnt.last_activity or learnt.started or 0) > (state.last_activity or 0):
        state.last_activity = state.turn_ended = learnt.last_activity
        state.last_prompt = learnt.last_prompt or state.last_prompt
        state.status, state.turn_started, state.was_learnt = "ended", None, True
    return state
