"""Finds the alerts that are due. Every watch and the unseen caller do so, and one gets each."""

from __future__ import annotations

import re
from contextlib import suppress

from .. import settings
from ..base import clock
from ..base.durations import HOUR
from ..base.errors import TooNew
from ..core import attention
from ..core.state import State
from ..sessions import doing, lookup, session_rows
from ..store import deadline_for_all, recent, sessions, unrecorded
from ..store.alerts import AlertRecord
from ..store.formats.erased import ErasedNames
from . import causes
from .causes import Alert, Cause

OLD_NEWS = HOUR  # A cause that was due so long ago, with nobody there to call, is left alone.


class Caller:
    def __init__(self, install: str, *, is_watch: bool) -> None:
        self._install, self._is_watch = install, is_watch
        self._settled: dict[str, float] = {}  # by a cause's key: when it was last called for
        self.last_pending = clock.now()  # when a session last might have come to need a call

    def due(self, state_folders: set[str]) -> list[Alert]:
        alerts = []
        for folder in sorted(state_folders):
            with suppress(OSError, TooNew):  # One folder must not silence the others.
                alerts += self._due_in(folder)
        return alerts

    def _due_in(self, folder: str) -> list[Alert]:
        now, record, alerts = clock.now(), AlertRecord(folder), []
        listed = recent.states(folder, now)
        if self._is_watch and listed:
            with suppress(OSError):
                record.note_open_watch()
        # A watch goes first, since it can also reach a person over ssh.
        may_call = self._is_watch or not record.has_open_watch()
        for session, state in listed:
            for cause in self._causes(session, state, now):
                if cause.due > now:
                    self.last_pending = now
                elif may_call and _is_news(cause, now) and self._claim(record, cause, now):
                    row = session_rows.Reading(self._install).row(session.agent, state, now)
                    _drop_private_names(row, session)
                    short_id = "" if row.name else _short_id(state, [each for _, each in listed])
                    alerts.append(causes.alert(cause, row, short_id))
        return alerts

    def _causes(self, session: sessions.Session, state: State, now: float) -> list[Cause]:
        memory = attention.of(state)
        if memory.is_headless or (memory.is_muted and not self._is_watch):
            return []
        current = doing.of(state, self._install, now)
        if current.kind in causes.BUSY:
            self.last_pending = now
        chosen = settings.load(session.agent, self._install)
        for_all = deadline_for_all.read(session.state_folder)
        return list(causes.of(session.name, state, current, chosen, for_all, now))

    def _claim(self, record: AlertRecord, cause: Cause, now: float) -> bool:
        if self._settled.get(cause.key, 0) >= cause.began:
            return False
        self._settled[cause.key] = now
        try:
            return record.claim(cause.key, cause.began, now)
        except (OSError, TooNew):
            return True  # Two calls are better than none.


def _is_news(cause: Cause, now: float) -> bool:
    """A task of several hours is overdue only long after it has passed its slowest run."""
    return cause.kind == "overdue" or now - cause.due < OLD_NEWS


def _drop_private_names(row: session_rows.Row, session: sessions.Session) -> None:
    """A desktop may keep its notifications on disk, so they hold no name that we would not keep."""
    erased = ErasedNames(session.state_folder, session.key)
    is_unrecorded = unrecorded.is_marked(session.state_folder, session.name)
    if is_unrecorded or erased.is_part_of(row.name):
        row.name = None
    if row.task and (is_unrecorded or erased.is_part_of(row.words)):
        task_and_form = rf"(^|: ){re.escape(row.task)}[^,]*"
        row.words, row.task = re.sub(task_and_form, r"\1a call", row.words, count=1), None


def _short_id(state: State, listed: list[State]) -> str:
    """The start of the session's id, if its agent, folder and terminal are another's too."""
    place = state.agent, state.folder, state.terminal
    alike = [each for each in listed if (each.agent, each.folder, each.terminal) == place]
    ids = [each.session for each in alike if each is state or not doing.has_ended(each)]
    return lookup.shortest_starts(ids)[state.session] if len(ids) > 1 else ""
