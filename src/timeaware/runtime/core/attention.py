"""What a session remembers so that its person is called for the right reasons, and by its name."""

from __future__ import annotations

from . import jobs
from .event import MAIN, Event
from .state import SessionFields, State, memory_in
from .waits import Wait


class Memory(SessionFields):
    title: str = ""  # the name that the person gave the session, where a shim sends it
    is_headless: bool = False  # A script or a schedule runs the session, so nobody waits for it.
    is_muted: bool = False  # `alerts` was off for the session at its last event.
    work_began: float | None = None  # moved later by each wait for the person
    worked_for: float = 0  # before the last turn's end
    awaited_jobs: list[str] = []  # by name, at the last turn's end


def of(state: State) -> Memory:
    return memory_in(state, Memory)


def keep_track(event: Event, state: State, now: float, closed: list[Wait]) -> None:
    """Work goes on over several turns, if the end of a job starts each of the later ones."""
    memory = of(state)
    if closed and memory.work_began is not None:
        memory.work_began += sum(wait.ended - wait.began for wait in closed if wait.is_exact)
    if event.subagent != MAIN:
        return
    if event.title is not None:
        memory.title = event.title
    if event.kind == "prompt" and (event.human or event.is_headless):
        memory.is_headless = event.is_headless
    if memory.work_began is None or (event.human and not event.joins_turn):
        memory.work_began = event.began(now)
    if event.kind == "prompt":
        memory.worked_for = 0
    if event.kind == "turn_end":
        _end_turn(event, state, memory.work_began, now)


def _end_turn(event: Event, state: State, work_began: float, now: float) -> None:
    memory, awaited = of(state), _awaited_jobs(state)
    if memory.awaited_jobs and set(memory.awaited_jobs) <= set(awaited):
        # No job has ended, so a timer or a job's output started this turn, which counts alone.
        work_began = max(work_began, state.turn_started or now)
    earlier = memory.worked_for if event.extends_turn else 0
    memory.worked_for, memory.awaited_jobs = earlier + max(0, now - work_began), awaited
    if not awaited:
        memory.work_began = None


def is_about_to_go_on(state: State) -> bool:
    """Between turns: the job that the model awaited has ended, and will start the next turn."""
    return of(state).work_began is not None and not _awaited_jobs(state)


def _awaited_jobs(state: State) -> list[str]:
    return [name for name, job in jobs.known(state).items() if jobs.is_awaited(job)]
