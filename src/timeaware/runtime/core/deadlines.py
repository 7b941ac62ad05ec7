"""A session's deadlines, and which of them is in force.

There may be three: the session's own, the person's for all sessions, and the agent's time limit.
"""

from __future__ import annotations

from ..base.durations import HOUR
from ..base.record import Record
from . import assignments
from .state import SessionFields, State, memory_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

REMEMBERED_FOR = HOUR  # after a deadline has passed


class Deadline(Record):
    due: float
    set_at: float
    kind: Literal["own", "all", "limit"] = "own"


class Memory(SessionFields):
    # The last value seen in TIMEAWARE_DEADLINE, and when the session's own deadline is due.
    deadline: tuple[str, float | None] | None = None
    deadline_set: float | None = None
    deadline_by_command: bool = False
    deadline_process: str = ""  # the agent's process that had TIMEAWARE_DEADLINE set
    time_limit: tuple[float, float] | None = None  # when the limit runs out, and when it began
    time_limit_process: int | None = None


def of(state: State, for_all: Deadline | None, now: float) -> list[Deadline]:
    """The session's deadlines, earliest first. A deadline that is long past is left out."""
    memory, found = memory_in(state, Memory), []
    if (due := own_due(state)) is not None:
        found.append(Deadline(due=due, set_at=memory.deadline_set or now))
    if for_all and for_all.due > (state.started or now):
        found.append(for_all)
    if memory.time_limit:
        found.append(Deadline(due=memory.time_limit[0], set_at=memory.time_limit[1], kind="limit"))
    current = (each for each in found if now - each.due <= REMEMBERED_FOR)
    return sorted(current, key=lambda each: each.due)


def running(deadlines: list[Deadline], now: float) -> Deadline | None:
    return next((each for each in deadlines if each.due > now), None)


def passed(deadlines: list[Deadline], now: float) -> Deadline | None:
    """The deadline that passed last, unless another has been set since."""
    last = next((each for each in reversed(deadlines) if each.due <= now), None)
    is_replaced = last and any(each.set_at >= last.due for each in deadlines if each.due > now)
    return None if is_replaced else last


def own_due(state: State) -> float | None:
    _, due = memory_in(state, Memory).deadline or ("", None)
    return None if assignments.is_done(state, "deadline") else due


def variable_in(state: State) -> str:
    given, _ = memory_in(state, Memory).deadline or ("", None)
    return given


def set_by_command(state: State, due: float | None, now: float, variable: str) -> None:
    """Sets a deadline that holds until TIMEAWARE_DEADLINE differs from `variable`."""
    memory = memory_in(state, Memory)
    memory.deadline, memory.deadline_set, memory.deadline_by_command = (variable, due), now, True
    assignments.forget(state, "deadline")
