"""Time that could have been saved: at approvals, in calls that hung, and on repeated failures."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from timeaware.runtime.base.durations import MINUTE

from .account import Cost
from .entries import Entry

Kind = Literal["approvals", "timeouts", "repeats"]
HUNG = 5 * MINUTE  # A call that the person stopped sooner was more likely a change of mind.
SHORTEST_LIMIT = MINUTE  # A call that went to the background sooner was most likely meant to.
MOST_NAMED = 3


@dataclass
class Loss:
    by_task: dict[str, Cost] = field(default_factory=dict)

    @property
    def times(self) -> int:
        return sum(cost.runs for cost in self.by_task.values())

    @property
    def seconds(self) -> float:
        return sum(cost.seconds for cost in self.by_task.values())

    def add(self, name: str, seconds: float, times: int = 1) -> None:
        cost = self.by_task.setdefault(name, Cost(name))
        cost.runs += times
        cost.seconds += seconds

    def commonest(self) -> list[Cost]:
        named = [cost for cost in self.by_task.values() if cost.name]
        return sorted(named, key=lambda cost: (cost.runs, cost.seconds), reverse=True)[:MOST_NAMED]


def total(parts: Iterable[Loss]) -> Loss:
    whole = Loss()
    for cost in (cost for part in parts for cost in part.by_task.values()):
        whole.add(cost.name, cost.seconds, cost.runs)
    return whole


def kind_of(entry: Entry, took: float) -> Kind | None:
    """`took` is the active time that the entry was the cause of."""
    if entry.is_question:
        return None
    if entry.kind == "wait":
        return "approvals" if took else None
    return "timeouts" if _hung(entry) else "repeats" if entry.repeats else None


def _hung(call: Entry) -> bool:
    if call.kind != "call" or call.delegates:
        return False
    if call.background_at:  # Claude Code moves a call that reaches its limit to the background.
        return call.was_stopped and call.background_at - call.start >= SHORTEST_LIMIT
    was_stopped_late = call.outcome == "interrupted" and call.end - call.start >= HUNG
    return call.outcome == "timed-out" or was_stopped_late
