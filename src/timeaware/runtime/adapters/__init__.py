"""Turns an agent's payload into an event, and a note into that agent's answer.

The launcher's first argument names a module here, which has an `ADAPTER`.
"""

from __future__ import annotations

import os
from collections.abc import Callable

from ..base.record import Record, copy_of
from ..base.values import digest_of_bytes
from ..core.doing_kinds import Doing
from ..core.event import Call, Event
from ..core.jobs import Job
from ..core.state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..core.event import Ending

Payload = dict[str, "Any"]
OUTPUT_COMPARED = 2**13


class Reply(Record):
    note: str = ""  # empty for most events
    visible: bool = False  # Show the note to the person too, where the agent has a way.
    beside: str = ""  # a message for the person alone, shown with the note
    instead: str = ""  # the answer to a typed command; the model gets no turn


class Recalled(Record):
    """What an agent's own files show that no hook has reported."""

    events: list[Event] = []  # oldest first
    last_activity: float | None = None  # of a session that went on unseen, or of a fork's parent
    read_until: float | None = None  # the time of the last row that was read


class Adapter(Record):
    """One agent's functions. They read the event and the state, and never change them."""

    # Turns a payload and the launcher's other arguments into an event, or None if it is not ours.
    read: Callable[[Payload, list[str]], Event | None]
    # Turns a reply into what the hook prints. None prints nothing.
    answer: Callable[[Payload, Reply], Payload | None]
    # Reads what no hook reported. Runs before an event is handled, with the state and the time.
    recall: Callable[[Event, State, float], Recalled] | None = None
    # The session's doing, by `state.status_file`. For `working`, `since` is any last sign of life.
    observe: Callable[[State], Doing | None] | None = None
    # The calls of this turn whose results are not back, or None if that is not known.
    under_way: Callable[[State], list[Job] | None] | None = None
    # The names of jobs that have ended, though no hook has said so yet.
    ended_jobs: Callable[[State], list[str]] | None = None
    # The name that the person gave the session, or "".
    title: Callable[[State], str] | None = None
    ends_waits: bool = False  # A hook fires as soon as an approval is given.


def named(name: str) -> Adapter:
    # importlib would be one more import on every tool call.
    adapter: Adapter = __import__(name, globals(), fromlist=["ADAPTER"], level=1).ADAPTER
    return adapter


def of(agent: str) -> Adapter | None:
    """The agent's adapter, or None if the agent has a shim or only a later release knows it."""
    return named(agent) if exists(agent) else None


def recall(event: Event, state: State, now: float) -> Recalled:
    adapter = of(event.agent)
    return adapter.recall(event, state, now) if adapter and adapter.recall else Recalled()


def unheard_turn_end(later: Event, ending: Ending, at: float) -> Event:
    return Event(agent=later.agent, kind="turn_end", session=later.session, ending=ending, at=at)


def ending_its_turn(stopped_call: Event) -> Event:
    """Wraps a stopped call in a turn's end, for an agent whose Esc fires no other hook."""
    end = copy_of(stopped_call)
    end.kind, end.ending, end.call, end.earlier = "turn_end", "interrupted", None, (stopped_call,)
    return end


def exists(name: str) -> bool:
    if name.isalnum() and f"{__name__}.{name}" in globals().get("__bundled__", ()):
        return True  # The bundle runs an adapter whose source file is missing.
    stem = os.path.join(os.path.dirname(__file__), name)
    return name.isalnum() and (os.path.isdir(stem) or os.path.exists(f"{stem}.py"))


def with_answer(call: Call, output: object) -> Call:
    """Sets `call.answer` to a hash of the output. Empty output counts only from a command."""
    said = output[-OUTPUT_COMPARED:].strip() if isinstance(output, str) else ""
    if said or (call.label and not call.only_waits):
        call.answer = digest_of_bytes(f"{call.exit_code} {said}".encode(errors="replace"))
    return call


def number_after(prefix: str, text: str) -> int | None:
    """The number at the start of `text` after `prefix`, as in `Exit code 3`."""
    if not text.startswith(prefix):
        return None
    start = len(prefix)
    digits = text[start : start + 12].partition("\n")[0].rstrip(">")
    return int(digits) if digits.removeprefix("-").isdecimal() else None
