"""Connects one event to what its project remembers: durations, and who edited what."""

from __future__ import annotations

import os
from collections.abc import Iterator

from ..base import project
from ..base.errors import TooNew
from ..base.values import digest
from ..core import jobs
from ..core.context import FileEdit, Surroundings
from ..core.event import IN_PART, SINGLE_FILES, Call, Event
from ..core.facts import other_sessions, usual
from ..core.figure import Run
from ..core.note import plain
from ..core.state import State
from ..core.step import Decision, HandledEvent
from ..settings import Settings
from ..store.formats import project as project_format
from ..store.history import History
from . import hangs

MOST_EDITS = 200
# By a call's folder and its session's tree: the project's top, its repository, whether that is
# another than the session's, and the folder's path below the top.
Places = dict[tuple[str, str], tuple[str, str, bool, "str | None"]]


def place_call(call: Call, tree: str, known: Places | None = None) -> None:
    """Sets the repository that a call ran in, and the call's form there."""
    if not (call.is_memorable and tree) or call.repository:
        return
    known = {} if known is None else known
    if (call.folder, tree) not in known:
        top = _project_of(call.folder, tree)
        repository = project.repository(top)
        is_elsewhere = top != tree and repository != project.repository(tree)
        known[call.folder, tree] = top, repository, is_elsewhere, _path_below(top, call.folder)
    top, call.repository, call.is_elsewhere, below = known[call.folder, tree]
    if (call.task or "").startswith("git "):
        return
    if below:  # In a subfolder, only a part runs.
        call.form = digest(call.form, below)
    call.scope = _scope(call, top, below)


def _scope(call: Call, top: str, below: str | None) -> str:
    """Adds the folder that the command names, or else the one that it ran in."""
    if call.scope in (SINGLE_FILES, IN_PART):
        return call.scope
    named = _path_below(top, call.named_folder) if call.named_folder else None
    opening, folder = ("in", below) if named in (None, below) else (call.scope, named)
    if not folder:
        return ""
    folder = folder.replace(os.sep, "/")
    return f"{opening} {folder}".strip() if plain(folder) else IN_PART


def recall(
    event: Event, state: State, settings: Settings, session: str, surroundings: Surroundings
) -> None:
    """Adds to the surroundings what the facts may need of the project's history and edits."""
    tree, now = surroundings.tree, surroundings.now
    if not (settings.ledger and tree):
        return
    try:
        if settings.other_sessions and event.can_speak:
            since = other_sessions.told_until(event, state, now)
            surroundings.edits = edits_by_others(settings.state_folder, tree, session, since)
        if settings.usual and event.can_speak:
            if usual.is_due(event, state):
                surroundings.notable = history(tree, settings, now).notable()
            is_known = tree == state.tree and state.repository and not surroundings.repository
            repository = state.repository if is_known else project.repository(tree)
            surroundings.hangs = hangs.of_others(repository, settings, session, now)
        surroundings.runs = {
            call.task: History(call.repository, settings, now).runs(call.task)
            for call in _calls_that_may_end(event, state)
            if call.task and call.repository
        }
    except (TooNew, OSError):
        return  # The session's own notes go on.


def remember(decision: Decision, state: State, settings: Settings, session: str) -> None:
    try:
        for handled in decision.events:
            for repository, task, form, run in runs_of(handled):
                History(repository, settings, run[0]).add(task, form, run)
            for ended in _ended_calls(handled):
                hangs.keep_track(ended, settings, session, handled.at)
            call = handled.event.finished_call
            if call and call.edits and call.outcome == "ok":
                _remember_edits(handled.event, state, settings, session, handled.at)
    except TooNew:
        return


def runs_of(handled: HandledEvent) -> Iterator[tuple[str, str, str, Run]]:
    """Yields (repository, task, form's key, run) for each run to remember."""
    for call in _ended_calls(handled):
        if call.counts:
            yield call.repository, call.task or "", call.form_key, call.as_run(handled.at)


def _ended_calls(handled: HandledEvent) -> list[Call]:
    """The calls that this event ends, and that have a place in a project's history."""
    ended = [*(call for _, call in handled.ended_jobs), handled.event.finished_call]
    return [call for call in ended if call and call.task and call.repository]


def history(folder: str, settings: Settings, now: float) -> History:
    return History(project.repository(folder), settings, now)


def _calls_that_may_end(event: Event, state: State) -> list[Call]:
    names = [each.call.job for each in (*event.earlier, event) if each.call]
    ended = [job.call for name, job in jobs.known(state).items() if name in names]
    return [*ended, event.finished_call] if event.finished_call else ended


def _remember_edits(
    event: Event, state: State, settings: Settings, session: str, now: float
) -> None:
    name, own_tree = event.agent_name or event.agent.capitalize(), state.tree
    paths = event.paths(state.folder)[:MOST_EDITS]
    # A worktree may lie inside another.
    trees = {folder: project.checkout(folder) for folder in set(map(os.path.dirname, paths))}
    by_tree: dict[str, list[FileEdit]] = {}
    for path in paths:
        tree = trees[os.path.dirname(path)] or own_tree
        if tree and project.is_inside(path, tree):
            edit = FileEdit(path=path, at=now, session=session, agent_name=name)
            by_tree.setdefault(tree, []).append(edit)
    for tree, new in by_tree.items():
        add_edits(settings.state_folder, tree, new)


def tree_of(event: Event, state: State) -> str:
    """The session's working tree now. The agent may have moved to another since it started."""
    folder = state.folder_after(event)
    if not event.folder or not folder:
        return state.tree or (folder and project.working_tree(folder))
    return project.checkout(event.folder) or project.working_tree(folder)


def _project_of(folder: str, tree: str) -> str:
    """The top of the project that a command ran in, which may not be the session's."""
    if not folder or not os.path.isdir(folder):
        return tree
    top = project.checkout(folder) or project.checkout(os.path.realpath(folder))
    is_related = _path_below(tree, folder) is not None or _path_below(folder, tree) is not None
    return top or (tree if is_related else folder)


def _path_below(top: str, folder: str) -> str | None:
    """The path of `folder` relative to `top`: empty for `top` itself, and None outside it."""
    if folder in ("", top):
        return ""
    top, folder = os.path.realpath(top), os.path.realpath(folder)
    return folder[len(top) :].strip(os.sep) if project.is_inside(folder, top) else None


def edits_by_others(state_folder: str, tree: str, session: str, since: float) -> list[FileEdit]:
    stored = project_format.of(state_folder, os.path.realpath(tree))
    if not stored.may_have_edits(since):
        return []
    others = [edit for edit in stored.edits() if edit.session != session and edit.at > since]
    for edit in others:
        edit.path = os.path.join(tree, edit.path)  # As this session spells the tree.
    return others


def add_edits(state_folder: str, tree: str, new: list[FileEdit]) -> None:
    stored = project_format.of(state_folder, os.path.realpath(tree))
    for edit in new:
        edit.path = os.path.relpath(edit.path, tree)
    try:
        with stored.lock():
            latest = {(edit.session, edit.path): edit for edit in [*stored.edits(), *new]}
            stored.save_edits(sorted(latest.values(), key=lambda edit: edit.at)[-MOST_EDITS:])
    except TimeoutError:
        stored.leave_edits(new)
