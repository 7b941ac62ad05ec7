"""Files that this session has read or edited, and that another has edited since."""

from __future__ import annotations

from ...base.durations import MINUTE, brief
from ...base.values import digest
from ..context import Context, FileEdit
from ..event import Event
from ..note import Note, file_names, plain
from ..state import ModelContextFields, SessionFields, State, memory_in

QUIET_FOR = 5 * MINUTE
MOST_READ = 200
MOST_NAMES = 5


class Memory(SessionFields):
    files_read: list[str] = []  # hashes of the paths, with the most recent last


class ModelMemory(ModelContextFields):
    edits_told_until: float = 0
    edits_told_at: float = 0
    read_files_told: list[str] = []  # hashes of the paths named in the current quiet time


def told_until(event: Event, state: State, now: float) -> float:
    """The time up to which edits are old news: told already, or made before the model began."""
    model = state.model_contexts.get(event.subagent)
    if model is None:
        return now
    return memory_in(model, ModelMemory).edits_told_until or model.started


def tell(context: Context, note: Note) -> None:
    if not context.settings.other_sessions:
        return
    if context.clock_went_back:  # Earlier edits would seem to lie in the future.
        for model in context.state.model_contexts.values():
            memory_in(model, ModelMemory).edits_told_until = context.now
    session = memory_in(context.state, Memory)
    since = told_until(context.event, context.state, context.now)
    edits = [edit for edit in context.surroundings.edits if since < edit.at <= context.now + 1]
    if edits and note.is_heard:
        _tell_if_due(edits, context, note)
    if read := [digest(path) for path in context.event.paths(context.state.folder)]:
        earlier = [file for file in session.files_read if file not in read]
        session.files_read = [*earlier, *read][-MOST_READ:]


def _tell_if_due(edits: list[FileEdit], context: Context, note: Note) -> None:
    memory = memory_in(context.model, ModelMemory)
    files_read = set(memory_in(context.state, Memory).files_read)
    latest_first = sorted(edits, key=lambda edit: edit.at, reverse=True)
    stale = [edit for edit in latest_first if digest(edit.path) in files_read]
    paths = list(dict.fromkeys(edit.path for edit in stale))
    is_quiet_time = 0 <= context.now - memory.edits_told_at < QUIET_FOR
    told = memory.read_files_told if is_quiet_time else []
    newly_told = [digest(path) for path in paths if digest(path) not in told]
    if paths and not newly_told:
        return  # Files that were just named wait for the end of the quiet time.
    memory.edits_told_until = latest_first[0].at
    if paths:
        memory.edits_told_at = context.now
        memory.read_files_told = [*told, *newly_told][-MOST_READ:]
        names, ago = file_names(paths, context.state.folder, MOST_NAMES), context.now - stale[0].at
        note.add(f"{_who(stale)} edited {names} {brief(ago)} ago")


def _who(edits: list[FileEdit]) -> str:
    who = "Another session" if len({edit.session for edit in edits}) == 1 else "Other sessions"
    agents = dict.fromkeys(plain(edit.agent_name, " ", longest=30) for edit in edits)
    named = ", ".join(filter(None, agents))
    return f"{who} ({named})" if named else who
