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
    Stage = Literal["at work", "awaits a job", "answered", "done"]  # "done" from the next prompt on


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
    return stage in ("answered", "done")


def has_just_begun(state: State, command: Command, now: float) -> bool:
    """Where timeaware is installed in two scopes, one typed line arrives twice."""
    stage, typed_at = memory_in(state, Memory).assignments.get(command, (None, 0))
    return stage == "at work" and abs(now - typed_at) <= delivery.SAME_PAYLOAD_WINDOW


def keep_track(event: Event, state: State, now: float) -> None:
    memory = memory_in(state, Memory)
    if memory.assignments and event.subagent == MAIN:
        goes_on = _goes_on_after_its_answer(event, state, now)
        memory.assignments = {
            command: (_stage_after(event, stage, _awaited(state, typed_at), goes_on), typed_at)
            for command, (stage, typed_at) in memory.assignments.items()
        }


def _goes_on_after_its_answer(event: Event, state: State, now: float) -> bool:
    """Another tool's Stop hook may refuse the answer, which only the turn's next call shows."""
    is_same_turn = bool(event.turn) and event.turn == state.turn
    return event.kind == "call" and is_same_turn and event.began(now) > (state.turn_ended or now)


def _stage_after(event: Event, stage: Stage, awaited: list[Call], goes_on: bool) -> Stage:
    if stage == "answered" and goes_on:
        return "at work"
    if stage in ("answered", "done"):
        return "done" if event.kind == "prompt" else stage
    if event.kind == "turn_end" and event.ending == "done":
        return "awaits a job" if awaited else "answered"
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
