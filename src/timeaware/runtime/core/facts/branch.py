"""That someone else has put this checkout on another branch."""

from __future__ import annotations

from ..context import Context
from ..note import Note, quoted
from ..state import ReaderFields, SessionFields, memory_in


class Memory(SessionFields):
    branch: str | None = None  # as last seen


class ReaderMemory(ReaderFields):
    branch_known: str | None = None  # set while the model still takes it for the current one


def tell(context: Context, note: Note) -> None:
    session, sighting = memory_in(context.state, Memory), context.surroundings.sighting
    if sighting and not sighting.timed_out and sighting.branch != session.branch:
        if session.branch and not _is_own_doing(context):
            for reader in context.state.readers.values():
                owed = memory_in(reader, ReaderMemory)
                if reader.started < context.now:
                    owed.branch_known = owed.branch_known or session.branch
        session.branch = sighting.branch
    memory = memory_in(context.reader, ReaderMemory)
    if memory.branch_known and note.is_heard:
        if memory.branch_known != session.branch:
            note.add(_words(memory.branch_known, session.branch))
        memory.branch_known = None


def _is_own_doing(context: Context) -> bool:
    has_moved = context.previous_tree not in ("", context.state.tree)
    calls = [each.call for each in (*context.surroundings.recalled, context.event) if each.call]
    return has_moved or any(call.may_switch_branch for call in calls)


def _words(before: str, now: str | None) -> str:
    was = f" from {quoted(before)}" if quoted(before) else ""
    to = f" to {quoted(now)}" if now and quoted(now) else ""
    return f"The git branch here has changed{was}{to}"
