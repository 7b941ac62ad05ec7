"""Reads from the clock, the environment and the disk all that `step` needs for one event."""

from __future__ import annotations

import os

from .. import adapters
from ..base import clock, files, paths, processes, project
from ..base.errors import TooNew
from ..base.record import Record
from ..core import deadlines
from ..core.context import FileSnapshot, Origin, Surroundings
from ..core.event import Event
from ..core.facts import changes, deadline
from ..core.figure import Usual
from ..core.state import State
from ..settings import Settings
from ..store import deadline_for_all, traces
from ..store.formats.key import Key
from ..store.sessions import Session
from . import projects, watch
from .screening import Screen


class Hook(Record):
    """One run of the hook."""

    event: Event
    payload_hash: str
    settings: Settings
    install: str  # the launcher's folder
    needs_caller: bool = False  # known once the event is handled


def read(hook: Hook, session: Session, state: State, screen: Screen, now: float) -> Surroundings:
    event, settings = hook.event, hook.settings
    recalled = adapters.recall(event, state, now)
    event.earlier = (*recalled.events, *event.earlier)
    event.last_activity = recalled.last_activity or event.last_activity
    folder, tree = state.folder_after(event), projects.tree_of(event, state)
    screen.admit(event, folder, tree)
    is_new_folder = folder and (folder != state.folder or not state.repository)
    found = Surroundings(
        now=now,
        slept=clock.slept(),
        zone=clock.choose_zone(settings.timezone, event.zone),
        payload_hash=screen.key.keyed(hook.payload_hash),
        deadline=deadline_variable(),
        deadline_origin=_deadline_origin(hook, state, now),
        before_clear=_before_clear(hook, state, now),
        deadline_for_all=deadline_for_all.read(settings.state_folder),
        ledger_path=session.ledger.file if settings.ledger else "",
        install=hook.install,
        installed_at=_installed_at(hook.install, event.agent),
        snapshot=_snapshot(event, state, settings, tree, screen.key),
        tree=tree,
        log_read_until=recalled.read_until,
        pid_namespace=processes.pid_namespace() if event.process else "",
        missed_at=files.modified(session.missed_file) or 0,
        skipped_at=traces.last(settings.state_folder, event.agent, "skipped") or 0,
        repository=project.repository(folder) if is_new_folder else "",
    )
    if event.kind in ("start", "prompt") and not event.subagent:
        from . import terminals

        found.terminal, is_script = terminals.of(event)
        event.is_headless |= is_script
    projects.recall(event, state, settings, session.name, found)
    found.usual_before_deadline = _usual_before_deadline(hook, state, found)
    return found


def deadline_variable() -> str:
    return os.environ.get("TIMEAWARE_DEADLINE", "")[:100]


def _deadline_origin(hook: Hook, state: State, now: float) -> Origin:
    given = deadline_variable()
    if not deadline.is_news(given, hook.event, state, now):
        return Origin()
    from . import deadline_origin

    return deadline_origin.of(given, hook.event, hook.settings.state_folder, now)


def _before_clear(hook: Hook, state: State, now: float) -> State | None:
    if state.started is not None:
        return None
    folder = hook.settings.state_folder
    last_due = traces.last(folder, hook.event.agent, "deadline") or 0
    if now >= last_due and not hook.event.follows_clear:
        return None  # Every deadline that a command set for this agent has passed.
    from . import deadline_origin

    return deadline_origin.before_clear(hook.event, folder, now)


def _usual_before_deadline(hook: Hook, state: State, found: Surroundings) -> dict[str, Usual]:
    event, settings, now = hook.event, hook.settings, found.now
    if not (settings.usual and settings.ledger and event.can_speak and found.tree):
        return {}
    is_starting = found.before_clear or event.time_limit is not None
    is_starting = is_starting or deadline.is_news(found.deadline, event, state, now)
    known = deadlines.of(state, found.deadline_for_all, now)
    if not (is_starting or deadlines.running(known, now)):
        return {}
    try:
        return found.notable or projects.history(found.tree, settings, now).notable()
    except (TooNew, OSError):
        return {}  # The countdown goes on.


def _installed_at(install: str, agent: str) -> int:
    # The folder's own time also changes when a project is set up, so it is the last resort.
    for witness in "user", "system", "":
        path = os.path.join(paths.users_folder(install, agent), witness)
        if os.path.exists(path):
            return os.stat(path).st_mtime_ns
    return 0


def _snapshot(
    event: Event, state: State, settings: Settings, tree: str, key: Key
) -> FileSnapshot | None:
    if not (event.is_activity and settings.changes and settings.gap):
        return None
    return watch.look(changes.to_look_at(event, state), tree, key)
