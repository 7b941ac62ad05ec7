"""A command that reached its time limit in another session, and has not finished since."""

from __future__ import annotations

from ...base.durations import brief
from ..context import Context, Hang
from ..event import MAIN
from ..note import Note, task_name
from ..state import SessionFields, memory_in

MOST_IN_A_NOTE = 2


class Memory(SessionFields):
    told_hangs: list[str] = []  # by `Hang.key`


def tell(context: Context, note: Note) -> None:
    memory, hangs = memory_in(context.state, Memory), context.surroundings.hangs
    # This session's own result says more of a command than another session's earlier one.
    own = [call for call in (*context.ended_jobs, context.event.finished_call) if call]
    own = [call for call in own if call.ran_through or call.hung]
    new = [hang for hang in hangs if hang.key not in memory.told_hangs]
    if outdated := [hang.key for hang in new if any(map(hang.is_of, own))]:
        memory.told_hangs = [*memory.told_hangs, *outdated]
    if context.event.subagent != MAIN or not (note.is_heard and context.settings.usual):
        return
    new = [hang for hang in new if hang.key not in outdated]
    for hang in new[-MOST_IN_A_NOTE:]:
        _tell(hang, context.now, note)
    if hangs or memory.told_hangs:
        memory.told_hangs = [hang.key for hang in hangs]


def _tell(hang: Hang, now: float, note: Note) -> None:
    if name := task_name(hang.task, hang.scope):
        after = f" after {brief(hang.seconds)}" if hang.seconds else ""
        note.add(
            f"In another session {brief(max(0, now - hang.at))} ago, {name} reached its time limit"
            f"{after}; that command has not finished since"
        )
