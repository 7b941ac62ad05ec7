"""Runs the core for one event against the session's files, under its lock."""

from __future__ import annotations

import os
from collections.abc import Callable

from .. import settings
from ..base import clock, files, paths
from ..base.errors import TooNew
from ..core import attention
from ..core.state import State
from ..core.step import Decision, HandledEvent, step
from ..store import traces, unrecorded
from ..store.sessions import Session, session_name
from . import projects, recording, surroundings
from .screening import Screen
from .surroundings import Hook

LOCK_WAIT = 1


def is_allowed(hook: Hook) -> bool:
    chosen = hook.settings
    return not chosen.too_new and not paths.in_foreign_home(chosen.state_folder)


def is_paused(hook: Hook) -> bool:
    chosen = hook.settings
    return not chosen.enabled or hook.event.platform.lower() in chosen.exclude_platforms


def is_active(hook: Hook) -> bool:
    return is_allowed(hook) and not is_paused(hook)


def handle(hook: Hook) -> str:
    """Records the event, and returns its note once the state counts the note as sent."""
    event, chosen = hook.event, hook.settings
    if not is_allowed(hook):
        return ""
    session = Session(chosen.state_folder, session_name(event.agent, event.session))
    try:
        if is_paused(hook):
            _pause(session)
            _keep_from_learning(hook, session)
            # Doctor must tell a paused hook from a dead one. Faulty settings allow no write.
            if not chosen.has_slip:
                traces.mark(chosen.state_folder, event.agent, "fired", clock.now())
            return ""
        with files.Lock(session.lock_file, LOCK_WAIT):
            note = _advance(hook, session)
    except TooNew:
        return ""
    except OSError as error:
        if not is_paused(hook):
            _record_without_state(hook, session)
        if not isinstance(error, TimeoutError):
            raise
        note = ""
    _without_failing(hook, lambda: _leave_traces(hook, session, note))
    return note


def _advance(hook: Hook, session: Session) -> str:
    state, now = session.load(), clock.now()
    screen = _screen_for(hook, state)
    if not state.is_keyed:
        from ..store import migration

        migration.upgrade_state(session, state)
    found = surroundings.read(hook, session, state, screen, now)
    if not hook.settings.ledger or any(e.is_off_record for e in (*hook.event.earlier, hook.event)):
        _keep_from_learning(hook, session)
    decision = step(hook.event, state, hook.settings, found)
    if decision is None:
        return ""
    state.own_retention = hook.settings.retention_in_environment
    attention.of(state).is_muted = not hook.settings.alerts
    hook.needs_caller = hook.settings.alerts and not attention.of(state).is_headless
    session.save(state, now)
    if hook.settings.ledger:
        _without_failing(hook, lambda: session.ledger.append(recording.rows(decision)))
        _without_failing(
            hook, lambda: projects.remember(decision, state, hook.settings, session.name)
        )
    if hook.event.kind in ("prompt", "wait", "turn_end", "session_end"):
        _without_failing(hook, lambda: _list_as_recent(hook, session, now))
    return decision.note


def _screen_for(hook: Hook, state: State) -> Screen:
    """Builds the screen, after setting `hook.settings` to those of the session's project."""
    if (folder := state.folder_after(hook.event)) != hook.event.folder:
        # A team's settings are those of where the agent started, wherever the model has gone.
        hook.settings = settings.load(hook.event.agent, hook.install, folder)
    screen = Screen(hook.event.agent, hook.install, hook.settings)
    hook.settings.ledger = screen.permission.in_session(folder, state.repository)
    screen.key.create_if_missing()
    return screen


def _keep_from_learning(hook: Hook, session: Session) -> None:
    if not hook.settings.is_off_by_mistake:
        unrecorded.mark(session.state_folder, session.name)


def _list_as_recent(hook: Hook, session: Session, now: float) -> None:
    from ..store import recent

    is_open = hook.event.kind != "session_end"
    recent.update(hook.settings.state_folder, session.name, now, is_open=is_open)


def _without_failing(hook: Hook, write: Callable[[], None]) -> None:
    """Once the state counts a note as sent, it must go out whatever else cannot be written."""
    try:
        write()
    except OSError as error:
        traces.log_error(hook.settings.state_folder, hook.event.agent, error)


def _record_without_state(hook: Hook, session: Session) -> None:
    """Records an event when the state cannot be saved, so that its work is not taken for a gap."""
    now, event = clock.now(), hook.event
    if event.is_activity and event.kind != "prompt":
        files.touch(session.missed_file, now)
    state = session.load()
    screen = _screen_for(hook, state)
    if hook.settings.ledger:
        alone = Decision(events=[HandledEvent(at=now, event=event)], note="")
        state.folder, state.tree = state.folder_after(event), projects.tree_of(event, state)
        screen.admit(event, state.folder, state.tree)
        session.ledger.append(recording.rows(alone))
        projects.remember(alone, state, hook.settings, session.name)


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
        kept = note if hook.settings.ledger else ""  # A note may name a task or a file.
        traces.log(folder, "debug", now, session=session.name, **about, note=kept)
