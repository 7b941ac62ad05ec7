"""Runs the core for one event against the session's files, under its lock."""

from __future__ import annotations

import os

from ..base import clock, files, paths
from ..base.errors import TooNew
from ..core import call_facts, step
from ..core.event import Event
from ..core.state import State
from ..settings import Settings
from . import ledger, traces, watch
from .sessions import Session, session_name

LOCK_WAIT = 1
# What a state file of valid JSON but the wrong shape raises, once it is used.
MISSHAPEN = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError)


def handle(event: Event, settings: Settings, install: str) -> str:
    """Record the event, and return its note once that is safely counted as sent."""
    folder = settings.state_folder
    if paths.in_foreign_home(folder):
        return ""
    session = Session(folder, session_name(event.agent, event.session))
    try:
        if not settings.enabled or event.platform.lower() in settings.exclude_platforms:
            _pause(session)
            return ""
        with files.Lock(session.lock_file, LOCK_WAIT):
            event.time = clock.now()
            note = _advance(event, session, settings, install)
    except TooNew:
        return ""
    except TimeoutError:
        event.time, note = clock.now(), ""
        if settings.ledger and settings.enabled:
            ledger.append(session, ledger.rows(event, note))
    for what in ("fired", "spoke") if note else ("fired",):
        traces.mark(folder, event.agent, what, event.time)
    if settings.debug:
        facts = {"agent": event.agent, "kind": event.kind, "can_speak": event.can_speak}
        traces.log(folder, "debug", event.time, session=session.name, **facts, note=note)
    return note


def _advance(event: Event, session: Session, settings: Settings, install: str) -> str:
    state = session.load()
    event.ledger_path = session.ledger_file if settings.ledger else ""
    try:
        note = _decide(event, state, settings, install)
    except MISSHAPEN as error:
        traces.log_error(settings.state_folder, event.agent, error)
        state = State()
        note = _decide(event, state, settings, install)
    if note is None:
        return ""
    if settings.ledger:
        ledger.append(session, ledger.rows(event, note))
    session.save(state, event.time)
    return note


def _decide(event: Event, state: State, settings: Settings, install: str) -> str | None:
    """The note, or None for an event that has been handled before."""
    if step.is_repeat(event, state):
        return None
    _notice_reinstall(state, event.agent, install)
    # A hook's folder follows the model's `cd`; the project is where the agent started.
    if event.folder not in ("", state.folder) and (not state.folder or event.kind == "start"):
        state.folder, state.head = event.folder[:1024], None
    state.zone = event.zone[:64]
    call_facts.time_call(event, state)
    if event.kind in step.ACTIVITY and settings.changes and settings.gap:
        watch.look(event, state)
    return step.step(event, state, settings, clock.choose_zone(settings.timezone, event.zone))


def _notice_reinstall(state: State, agent: str, install: str) -> None:
    # The folder also changes when a project is set up elsewhere, so it is only the last resort.
    users = paths.users_folder(install, agent)
    witnesses = (os.path.join(users, name) for name in ("user", "system", ""))
    current = next((os.stat(path).st_mtime_ns for path in witnesses if os.path.exists(path)), 0)
    if state.installs.get(install, current) != current:
        state.forget_activity()
    state.installs[install] = current


def _pause(session: Session) -> None:
    if not os.path.exists(session.state_file):
        return
    with files.Lock(session.lock_file, LOCK_WAIT):
        state = session.load()
        if state.last_activity is not None:
            state.forget_activity()
            state.status = "unknown"
            session.save(state, clock.now())
