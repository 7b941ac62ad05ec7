"""After a gap, tells which of the agent's files changed meanwhile, and whether git's HEAD moved.

Comparing at every activity, and not only at a turn's end, keeps the agent's own edits out even
when a turn is interrupted.
"""

from __future__ import annotations

from ...base.record import with_newest
from ..context import Context, FileSnapshot, Fingerprint
from ..event import Event
from ..note import Note, file_names
from ..state import ModelContextFields, SessionFields, State, memory_in
from . import gap

MOST_WATCHED = 50
MOST_OWED = 100
MOST_NAMES = 5


class Memory(SessionFields):
    watched: dict[str, Fingerprint] = {}  # by path, with the most recently used last
    head: Fingerprint | None = None
    looked_at: float | None = None


class ModelMemory(ModelContextFields):
    changed_files: list[str] = []
    head_moved: bool = False


def tell(context: Context, note: Note) -> None:
    if context.previous_tree not in ("", context.state.tree):
        memory_in(context.state, Memory).head = None
    if snapshot := context.surroundings.snapshot:
        _owe_differences(context, snapshot)
        _remember(context, snapshot)
    memory = memory_in(context.model, ModelMemory)
    if note.is_heard and (memory.changed_files or memory.head_moved):
        note.lead(_words(memory, context.state.folder))
        memory.changed_files, memory.head_moved = [], False


def to_look_at(event: Event, state: State) -> dict[str, Fingerprint | None]:
    """The paths to check, each with its last known fingerprint."""
    return {**dict.fromkeys(_named(event, state)), **memory_in(state, Memory).watched}


def _named(event: Event, state: State) -> list[str]:
    return event.paths(state.folder)[:MOST_WATCHED]


def _owe_differences(context: Context, snapshot: FileSnapshot) -> None:
    models = gap.models_owed(context)
    # Where a turn was cut off unseen, any change may be the work of its last command.
    if not models or snapshot.timed_out or (context.pause and context.pause.is_bound):
        return
    event, memory = context.event, memory_in(context.state, Memory)
    edited = _named(event, context.state) if event.call and event.call.edits else []
    changed = [
        path
        for path, old in reversed(memory.watched.items())
        if path not in edited and _differs(old, snapshot.files[path], context)
    ]
    for model in models:
        owed = memory_in(model, ModelMemory)
        owed.changed_files = list(dict.fromkeys([*owed.changed_files, *changed]))[:MOST_OWED]
        if memory.head and snapshot.head and _differs(memory.head, snapshot.head, context):
            owed.head_moved = True


def _differs(old: Fingerprint, new: Fingerprint | None, context: Context) -> bool:
    own_work = _spans_of_own_work(context)
    if new is None:
        return not own_work
    (_, _, old_content), (modified, _, new_content) = old, new
    is_own = any(start - 1 <= modified <= end + 1 for start, end in own_work)
    return old_content != new_content and not is_own


def _spans_of_own_work(context: Context) -> list[tuple[float, float]]:
    """The spans since the last snapshot in which the agent itself may have changed a file."""
    spans = []
    call = context.event.finished_call
    if call and not call.files:  # A command that ends a gap
        spans.append((context.began, context.now))
    looked_at = memory_in(context.state, Memory).looked_at
    if context.pause and looked_at and looked_at < context.pause.began:  # Work heard of late
        spans.append((looked_at, context.pause.began))
    return spans


def _remember(context: Context, snapshot: FileSnapshot) -> None:
    """After a time-out nothing stays watched, so that one dead folder does not slow every hook."""
    memory = memory_in(context.state, Memory)
    present = {path: seen for path, seen in snapshot.files.items() if seen}
    watched = {path: present[path] for path in memory.watched if path in present}
    for path in _named(context.event, context.state):
        if path in present:
            watched = with_newest(watched, path, present[path], MOST_WATCHED)
    memory.watched, memory.head, memory.looked_at = watched, snapshot.head, context.now


def _words(memory: ModelMemory, folder: str) -> str:
    parts = []
    if memory.changed_files:
        parts.append(file_names(memory.changed_files, folder, MOST_NAMES))
    if memory.head_moved:
        parts.append("git HEAD moved")
    return f"Changed since: {'; '.join(parts)}"
