"""Connects one event to what its project remembers: durations, and who edited what."""

from __future__ import annotations

import os

from ..base import project
from ..base.errors import TooNew
from ..base.values import digest
from ..core.context import FileEdit, Surroundings
from ..core.event import Call, Event
from ..core.facts import other_sessions, slowness, usual
from ..core.state import State
from ..core.step import Decision
from ..settings import Settings
from . import edits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .history import History


def recall(
    event: Event, state: State, settings: Settings, session: str, surroundings: Surroundings
) -> None:
    """Adds to the surroundings what the facts may need of it."""
    tree, call, now = surroundings.tree, event.finished_call, surroundings.now
    if not (settings.ledger and tree):
        return
    try:
        if settings.other_sessions and event.can_speak:
            since = other_sessions.told_until(event, state, now)
            surroundings.edits = edits.by_others(settings.state_folder, tree, session, since)
        if settings.usual and event.can_speak and usual.is_due(event, state):
            surroundings.costly = _history(tree, settings, now).costly()
        if call and call.task and call.is_memorable:
            surroundings.runs = []
            # An agent that gives no duration has its call timed later, in the core.
            if call.duration is None or slowness.may_need_runs(call, settings.slow_call):
                history = _history(_where(call, tree), settings, now)
                surroundings.runs = history.durations(call.task, _variant(call, tree, state))
    except (TooNew, OSError):
        return  # The session's own notes go on.


def remember(decision: Decision, state: State, settings: Settings, session: str) -> None:
    tree = state.tree
    for handled in decision.events:
        event, call = handled.event, handled.event.finished_call
        ended = [each for _, each in handled.ended_jobs] + ([call] if call else [])
        try:
            for each in ended:
                if each.counts and each.task and each.duration is not None and tree:
                    history = _history(_where(each, tree), settings, handled.at)
                    variant, failed = _variant(each, tree, state), each.outcome == "failed"
                    history.add(each.task, variant, each.duration, failed=failed)
            if call and call.edits and call.outcome == "ok":
                _remember_edits(event, state, settings, session, handled.at)
        except TooNew:
            continue


def _remember_edits(
    event: Event, state: State, settings: Settings, session: str, now: float
) -> None:
    name, own_tree = event.agent_name or event.agent.capitalize(), state.tree
    paths = event.paths(state.folder)[: edits.MOST_EDITS]
    # A worktree may lie inside another.
    trees = {folder: project.checkout(folder) for folder in set(map(os.path.dirname, paths))}
    by_tree: dict[str, list[FileEdit]] = {}
    for path in paths:
        tree = trees[os.path.dirname(path)] or own_tree
        if tree and project.is_inside(path, tree):
            edit = FileEdit(path=path, at=now, session=session, agent_name=name)
            by_tree.setdefault(tree, []).append(edit)
    for tree, new in by_tree.items():
        edits.add(settings.state_folder, tree, new)


def tree_of(event: Event, state: State) -> str:
    """The agent may have moved into another worktree since it started."""
    folder = state.folder_after(event)
    if not event.folder or not folder:
        return state.tree or (folder and project.working_tree(folder))
    return project.checkout(event.folder) or project.working_tree(folder)


def _where(call: Call, tree: str) -> str:
    """A command may move to another project before it does its work."""
    if not call.folder or not os.path.isdir(call.folder):
        return tree
    return project.checkout(call.folder) or (
        tree if project.is_inside(call.folder, tree) else call.folder
    )


def _variant(call: Call, tree: str, state: State) -> str:
    """In a subfolder, the same words mostly run a part of the project. Not so git's."""
    start = state.folder if state.folder and project.is_inside(state.folder, tree) else tree
    is_below = project.is_inside(call.folder, start) and not project.is_inside(start, call.folder)
    if not is_below or (call.task or "").startswith("git ") or _where(call, tree) != tree:
        return call.variant
    return digest(call.variant, os.path.relpath(call.folder, start))


def _history(folder: str, settings: Settings, now: float) -> History:
    from .history import History

    return History(project.repository(folder), settings, now)
