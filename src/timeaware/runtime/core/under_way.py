"""Keeps the unfinished calls that a shim reports, or the path of a transcript that shows them."""

from __future__ import annotations

from ..base.record import with_newest, without
from . import jobs, waits
from .event import MAIN, Call, Event
from .jobs import Job
from .state import SessionFields, State, memory_in

MOST_CALLS = 16


class Memory(SessionFields):
    under_way: dict[str, Job] = {}  # by subagent and call id
    tells_running: bool = False
    transcript: str = ""  # for an adapter whose `status_file` is another file


def calls(state: State) -> list[Job] | None:
    """The calls under way, or None if the agent does not report them."""
    memory = memory_in(state, Memory)
    if not memory.tells_running:
        return None
    return [
        jobs.begun(job.call, waits.resumed_at(state, job.subagent, job.started))
        for job in memory.under_way.values()
    ]


def stored_calls(state: State) -> list[Call]:
    """Every call that the state holds, whether in the background or in the turn."""
    held = [*jobs.known(state).values(), *memory_in(state, Memory).under_way.values()]
    return [job.call for job in held]


def transcript(state: State) -> str:
    return memory_in(state, Memory).transcript


def keep_track(event: Event, state: State, now: float) -> None:
    memory, key = memory_in(state, Memory), f"{event.subagent} {event.id[:200]}"
    if event.transcript:
        memory.transcript = event.transcript[:1024]
    if event.kind == "prompt" and event.abilities.tells_running != memory.tells_running:
        memory.tells_running = event.abilities.tells_running
    if event.kind == "running" and event.call:
        job = jobs.begun(event.call, now - event.ago)
        job.subagent = event.subagent
        memory.under_way = with_newest(memory.under_way, key, job, MOST_CALLS)
    elif memory.under_way and event.kind in ("running", "call"):
        memory.under_way = without(memory.under_way, key)
    elif memory.under_way and _leaves_calls_behind(event):
        kept = memory.under_way.items() if event.subagent != MAIN else ()
        memory.under_way = {name: job for name, job in kept if job.subagent != event.subagent}


def _leaves_calls_behind(event: Event) -> bool:
    is_new_turn = event.kind == "prompt" and not event.joins_turn
    return is_new_turn or event.kind in ("start", "turn_end", "session_end")
