"""Notices a model that makes one call over and over, and gets the same answer each time."""

from __future__ import annotations

from .event import MAIN, Event
from .state import SessionFields, State, memory_in

FEWEST_POLLS = 20


class Memory(SessionFields):
    # The latest run of like calls: a key of call and answer, the name, the count, and its start.
    like_calls: tuple[str, str, int, float] | None = None


def under_way(state: State) -> tuple[str, float] | None:
    """The name of what is polled, and since when."""
    _, name, count, since = memory_in(state, Memory).like_calls or ("", "", 0, 0)
    return (name, since) if count >= FEWEST_POLLS else None


def keep_track(event: Event, state: State, now: float) -> None:
    memory, call = memory_in(state, Memory), event.finished_call
    if event.subagent != MAIN:
        return
    if call and call.answer:
        key = call.identity + call.answer
        last, _, count, since = memory.like_calls or ("", "", 0, 0)
        if key != last:
            count, since = 0, event.began(now)
        memory.like_calls = key, call.task or call.tool, count + 1, since
    elif memory.like_calls and (event.kind == "turn_end" or event.human or _is_work(event)):
        memory.like_calls = None


def _is_work(event: Event) -> bool:
    """Whether the event is a call that does more than wait between two polls."""
    return event.finished_call is not None and not event.finished_call.only_waits
