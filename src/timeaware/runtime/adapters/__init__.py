"""Turns an agent's payload into an event, and a note into that agent's answer.

The launcher's first argument names a module here, which has an `ADAPTER`.
"""

from __future__ import annotations

import os

from ..base.record import Record, copy_of
from ..base.values import digest
from ..core.event import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

    from ..core.doing_kinds import Doing
    from ..core.event import Call, Ending
    from ..core.jobs import Job
    from ..core.state import State

Payload = dict[str, "Any"]
OUTPUT_COMPARED = 2**13


class Reply(Record):
    note: str = ""  # empty for most events
    visible: bool = False  # to the person too, where the agent has a way
    beside: str = ""  # for the person alone, with the note
    instead: str = ""  # for the person alone, in answer to a command; the model gets no turn


class Recalled(Record):
    """What an agent's own files tell, and no hook has."""

    events: list[Event] = []  # oldest first
    last_activity: float | None = None  # of a session that went on unseen, or of a fork's parent
    read_until: float | None = None  # the time of the last row that was read


class Adapter(Record):
    """Its functions read the event and the state, and never change them."""

    # Takes a payload and the launcher's other arguments. None is a payload that is not for us.
    read: Callable[[Payload, list[str]], Event | None]
    # Gives what the hook prints. None prints nothing.
    answer: Callable[[Payload, Reply], Payload | None]
    # Before an event is handled: takes it, the state and the time.
    recall: Callable[[Event, State, float], Recalled] | None = None
    # Reads `state.status_file`. For `working`, `since` is the last sign of life, if that can age.
    observe: Callable[[State], Doing | None] | None = None
    # In a turn: the calls whose results are not back. None is not known.
    under_way: Callable[[State], list[Job] | None] | None = None
    # Between turns: the jobs whose end no hook has told yet.
    ended_jobs: Callable[[State], list[str]] | None = None


def named(name: str) -> Adapter:
    # importlib would be one more import on every tool call.
    adapter: Adapter = __import__(name, globals(), fromlist=["ADAPTER"], level=1).ADAPTER
    return adapter


def of(agent: str) -> Adapter | None:
    """None for an agent that has a shim, or that only a later release knows."""
    return named(agent) if exists(agent) else None


def recall(event: Event, state: State, now: float) -> Recalled:
    adapter = of(event.agent)
    return adapter.recall(event, state, now) if adapter and adapter.recall else Recalled()


def unheard_turn_end(later: Event, ending: Ending, at: float) -> Event:
    return Event(agent=later.agent, kind="turn_end", session=later.session, ending=ending, at=at)


def ending_its_turn(stopped_call: Event) -> Event:
    """For an agent whose Esc ends the turn with the call, and fires no other hook."""
    end = copy_of(stopped_call)
    end.kind, end.ending, end.call, end.earlier = "turn_end", "interrupted", None, (stopped_call,)
    return end


def exists(name: str) -> bool:
    stem = os.path.join(os.path.dirname(__file__), name)
    return name.isalnum() and (os.path.isdir(stem) or os.path.exists(f"{stem}.py"))


def with_answer(call: Call, output: object) -> Call:
    """Adds a hash of the output. Only from a command is an empty one an answer too."""
    said = output[-OUTPUT_COMPARED:].strip() if isinstance(output, str) else ""
    if said or (call.label and not call.only_waits):
        call.answer = digest(call.exit_code, said)
    return call


def number_after(prefix: str, text: str) -> int | None:
    """The number at the start of `text` after `prefix`, as in `Exit code 3`."""
    if not text.startswith(prefix):
        return None
    start = len(prefix)
    digits = text[start : start + 12].partition("\n")[0].rstrip(">")
    return int(digits) if digits.removeprefix("-").isdecimal() else None
