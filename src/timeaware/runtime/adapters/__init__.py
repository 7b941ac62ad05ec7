"""Turns an agent's payload into an event, and a note into that agent's answer.

The launcher's first argument names a module here, which has an `ADAPTER`.
"""

from __future__ import annotations

import os

from ..base.record import Record
from ..base.values import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Literal

    from ..core.event import Call, Event
    from ..core.jobs import Job
    from ..core.state import State

    Payload = dict[str, Any]

OUTPUT_COMPARED = 2**13


class Reply(Record):
    note: str = ""  # empty for most events
    visible: bool = False  # to the person too, where the agent has a way
    instead: str = ""  # for the person alone, in answer to a command; the model gets no turn


class Observation(Record):
    """What an agent's own files say that a session is doing."""

    status: Literal["working", "needs-approval", "waiting", "interrupted", "error"]
    since: float | None = None  # For `working`, its last sign of life, unless it is kept current.


class Adapter(Record):
    # Takes the launcher's other arguments too. None is a payload that is not for us.
    read: Callable[[Payload, list[str]], Event | None]
    # None prints nothing.
    answer: Callable[[Payload, Reply], Payload | None]
    # For an agent that fires no hook at some changes. It reads `state.status_file`.
    observe: Callable[[State], Observation | None] | None = None
    # In a turn: the calls whose results are not back. None is not known.
    under_way: Callable[[State], list[Job] | None] | None = None
    # Between turns: the jobs whose end no hook has told yet.
    ended_jobs: Callable[[State], list[str]] | None = None


def named(name: str) -> Adapter:
    # importlib would be one more import on every tool call.
    adapter: Adapter = __import__(name, globals(), fromlist=["ADAPTER"], level=1).ADAPTER
    return adapter


def of(state: State) -> Adapter | None:
    """None for a session that has a shim, or whose agent only a later release knows."""
    return named(state.agent) if exists(state.agent) else None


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
