"""Runs the core for one event against the session's files, under its lock."""

from __future__ import annotations

import os

from ..base import clock, files, paths
from ..base.errors import TooNew
from ..core.state import State
from ..core.step import Decision, step
from . import ledger, surroundings, traces
from .sessions import Session, session_name
from .surroundings import Hook

LOCK_WAIT = 1
# What a state file of valid JSON but the wrong shape raises, once it is used.
MISSHAPEN = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError)


def is_allowed(hook: Hook) -> bool:
    settings = hook.settings
    return not settings.too_new and not paths.in_foreign_home(settings.state_folder)


def is_paused(hook: Hook) -> bool:
    settings = hook.settings
    return not settings.enabled or hook.event.platform.lower() in settings.exclude_platforms


def handle(hook: Hook) -> str:
    """Record the event, and return its note once that is safely counted as sent."""
    event, settings = hook.event, hook.settings
    if not is_allowed(hook):
        return ""
    session = Session(settings.state_folder, session_name(event.agent, event.session))
    try:
        if is_paused(hook):
            _pause(session)
            return ""
        with files.Lock(session.lock_file, LOCK_WAIT):
            note = _advance(hook, session)
    except TooNew:
        return ""
    except TimeoutError:
        note = ""
        if settings.ledger and not is_paused(hook):
            ledger.append(session, ledger.rows(event, clock.now(), note))
    _leave_traces(hook, session, note)
    return note


def _advance(hook: Hook, session: Session) -> str:
    state, now = session.load(), clock.now()
    try:
        decision = _decide(hook, session, state, now)
    except MISSHAPEN as error:
        traces.log_error(hook.settings.state_folder, hook.event.agent, error)
        state = State()
        decision = _decide(hook, session, state, now)
    if decision is None:
        return ""
    if hook.settings.ledger:
        ledger.append(session, ledger.rows(decision.event, now, decision.note))
    session.save(state, now)
    return decision.note


def _decide(hook: Hook, session: Session, state: State, now: float) -> Decision | None:
    return step(hook.event, state, hook.settings, surroundings.read(hook, session, state, now))


def _pause(session: Session) -> None:
    if not os.path.exists(session.state_file):
        return
    with files.Lock(session.lock_file, LOCK_WAIT):
        state = session.load()
        if state.last_activity is not None:
            state.forget_activity()
            state.status = "unknown"
            session.save(state, clock.now())


def _leave_traces(hook: Hook, session: Session, note: str) -> None:
    event, folder, now = hook.event, hook.settings.state_folder, clock.now()
    traces.mark(folder, event.agent, "fired", now)
    if note:
        traces.mark(folder, event.agent, "spoke", now)
    if hook.settings.debug:
        about = {"agent": event.agent, "kind": event.kind, "can_speak": event.can_speak}
        traces.log(folder, "debug", now, session=session.name, **about, note=note)
