"""Tells the model that someone else has switched this checkout to another branch."""

from __future__ import annotations

from ..context import Context
from ..note import Note, quoted
from ..state import ModelContextFields, SessionFields, memory_in


class Memory(SessionFields):
    branch: str | None = None  # as last seen


class ModelMemory(ModelContextFields):
    branch_known: str | None = None  # the old branch, until the model is told of the switch


def tell(context: Context, note: Note) -> None:
    session, snapshot = memory_in(context.state, Memory), context.surroundings.snapshot
    if snapshot and not snapshot.timed_out and snapshot.branch != session.branch:
        if session.branch and not _is_own_doing(context):
            for model in context.state.model_contexts.values():
                owed = memory_in(model, ModelMemory)
                if model.started < context.now:
                    owed.branch_known = owed.branch_known or session.branch
        session.branch = snapshot.branch
    memory = memory_in(context.model, ModelMemory)
    if memory.branch_known and note.is_heard:
        if memory.branch_known != session.branch:
            note.add(_words(memory.branch_known, session.branch))
        memory.branch_known = None


def _is_own_doing(context: Context) -> bool:
    has_moved = context.previous_tree not in ("", context.state.tree)
    calls = [each.call for each in (*context.event.earlier, context.event) if each.call]
    return has_moved or any(call.may_switch_branch for call in calls)


def _words(before: str, now: str | None) -> str:
    was = f" from {quoted(before)}" if quoted(before) else ""
    to = f" to {quoted(now)}" if now and quoted(now) else ""
    return f"The git branch here has changed{was}{to}"
