"""When a task that the person typed after `deadline` or `hurry` is done.

The task is done once a turn ends in an answer, and no job that the model awaits is left. Esc and
an error do not end the task, since the next prompt mostly corrects it or asks to go on.
"""

from __future__ import annotations

from ..base.record import without
from . import delivery, jobs
from .event import MAIN, Call, Event
from .state import SessionFields, State, memory_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Command = Literal["deadline", "hurry"]
    Stage = Literal["at work", "awaits a job", "done"]


class Memory(SessionFields):
    assignments: dict[str, tuple[Stage, float]] = {}  # by command: its stage, and when it was typed


def begin(state: State, command: Command, now: float) -> None:
    memory = memory_in(state, Memory)
    memory.assignments = {**memory.assignments, command: ("at work", now)}


def forget(state: State, command: Command) -> None:
    memory = memory_in(state, Memory)
    if command in memory.assignments:
        memory.assignments = without(memory.assignments, command)


def is_open(state: State, command: Command) -> bool:
    return command in memory_in(state, Memory).assignments and not is_done(state, command)


def is_done(state: State, command: Command) -> bool:
    stage, _ = memory_in(state, Memory).assignments.get(command, (None, 0))
    return stage == "done"


def has_just_begun(state: State, command: Command, now: float) -> bool:
    """Where timeaware is installed in two scopes, one typed line arrives twice."""
    stage, typed_at = memory_in(state, Memory).assignments.get(command, (None, 0))
    return stage == "at work" and abs(now - typed_at) <= delivery.SAME_PAYLOAD_WINDOW


def keep_track(event: Event, state: State) -> None:
    memory = memory_in(state, Memory)
    if memory.assignments and event.subagent == MAIN:
        memory.assignments = {
            command: (_stage_after(event, stage, _awaited(state, typed_at)), typed_at)
            for command, (stage, typed_at) in memory.assignments.items()
        }


def _stage_after(event: Event, stage: Stage, awaited: list[Call]) -> Stage:
    if stage == "done":
        return stage
    if event.kind == "turn_end" and event.ending == "done":
        return "awaits a job" if awaited else "done"
    if stage == "at work" or event.kind != "prompt":
        return stage
    # A job of no known kind may be a server. If the person speaks before its end, assume so.
    return "done" if event.human and not any(map(_is_sure_to_end, awaited)) else "at work"


def _is_sure_to_end(call: Call) -> bool:
    from .usual_time import is_check

    return call.delegates or is_check(call.task or "") or "build" in (call.task or "")


def _awaited(state: State, since: float) -> list[Call]:
    """The task's jobs whose end will give the model another turn."""
    return [
        job.call
        for job in jobs.known(state).values()
        if jobs.is_awaited(job) and job.subagent == MAIN and job.started >= since
    ]
