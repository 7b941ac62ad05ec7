"""Time that could have been saved: at approvals, in calls that hung, and on repeated failures."""

from bisect import bisect_left
from dataclasses import dataclass, field

from timeaware.runtime.base.durations import MINUTE

from . import account
from .account import Cost
from .entries import Entry

HUNG = 5 * MINUTE  # A call that the person stopped sooner was more likely a change of mind.
MOST_NAMED = 3
SLACK = 2  # seconds allowed between a wait's end and its call's start


@dataclass
class Loss:
    by_task: dict[str, Cost] = field(default_factory=dict)

    @property
    def times(self) -> int:
        return sum(cost.runs for cost in self.by_task.values())

    @property
    def seconds(self) -> float:
        return sum(cost.seconds for cost in self.by_task.values())

    def add(self, call: Entry | None, seconds: float) -> None:
        name = (call and (call.task or call.tool)) or ""
        cost = self.by_task.setdefault(name, Cost(name))
        cost.runs += 1
        cost.seconds += seconds

    def commonest(self) -> list[Cost]:
        named = [cost for cost in self.by_task.values() if cost.name]
        return sorted(named, key=lambda cost: (cost.runs, cost.seconds), reverse=True)[:MOST_NAMED]


@dataclass
class Losses:
    approvals: Loss = field(default_factory=Loss)
    timeouts: Loss = field(default_factory=Loss)
    repeats: Loss = field(default_factory=Loss)

    def add(self, session: list[Entry], earliest: float) -> None:
        calls = [entry for entry in session if entry.kind == "call"]
        starts = [call.start for call in calls]
        for entry in (entry for entry in session if entry.end >= earliest):
            length = entry.end - max(entry.start, earliest)
            if entry.kind == "wait" and entry.is_exact and length < account.LONGEST_APPROVAL:
                first = bisect_left(starts, entry.start - SLACK)
                last = bisect_left(starts, entry.end + SLACK)
                asked = _asked_about(entry, calls[first:last])
                if not (asked and asked.is_question):
                    self.approvals.add(asked, length)
            elif _hung(entry):
                self.timeouts.add(entry, length)
            elif entry.repeats:
                self.repeats.add(entry, length)


def _asked_about(wait: Entry, calls: list[Entry]) -> Entry | None:
    """The call that began when the wait ended, or that the wait was a part of."""
    for call in calls:
        is_its_own = abs(call.start - wait.end) <= SLACK or call.is_question
        if is_its_own and call.subagent == wait.subagent:
            return call
    return None


def _hung(call: Entry) -> bool:
    if call.kind != "call" or call.background_at or call.is_question or call.delegates:
        return False
    was_stopped_late = call.outcome == "interrupted" and call.end - call.start >= HUNG
    return call.outcome == "timed-out" or was_stopped_late
