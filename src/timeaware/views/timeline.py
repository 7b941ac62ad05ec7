"""A session as a sequence of entries, and an account of where its time went."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from timeaware.runtime.base import durations
from timeaware.runtime.base.table import printable

from . import account, entries
from .account import Cost, Span, Use
from .entries import Entry

if TYPE_CHECKING:
    from timeaware.runtime.store.formats.ledger_rows import Row

USE_WORDS: dict[Use, str] = {
    "model": "model",
    "tools": "tools",
    "approvals": "approvals",
    "questions": "questions",
    "waiting": "waiting for you",
    "unknown": "not known",
}
MOST_TASKS = 5


@dataclass
class Timeline:
    title: str
    entries: list[Entry]
    spans: list[Span]

    @property
    def start(self) -> float:
        return self.entries[0].start

    @cached_property
    def end(self) -> float:
        return max(entry.end for entry in self.entries)

    @property
    def away(self) -> float:
        return account.totals(self.spans)["away"]

    def shares(self) -> dict[Use, float]:
        """The seconds of each use of the session's time, without the person's absence."""
        totals = account.totals(self.spans)
        seldom = "questions", "unknown"
        return {use: totals[use] for use in USE_WORDS if use not in seldom or totals[use] >= 1}

    def costliest(self) -> list[Cost]:
        costs: dict[str, Cost] = {}
        for entry in self.entries:
            if entry.task and entry.seconds:
                cost = costs.setdefault(entry.task, Cost(entry.task))
                cost.runs += 1
                cost.seconds += entry.seconds
        return account.worth_naming(costs.values(), MOST_TASKS)

    def counts(self) -> dict[str, int]:
        kinds = [entry.kind for entry in self.entries]
        return {
            "prompt": kinds.count("prompt"),
            "call": kinds.count("call"),
            "failure": sum(entry.failed for entry in self.entries),
            "note": kinds.count("note"),
        }


def build(rows: Iterable["Row"], gap: float | None) -> Timeline:
    listed = list(rows)
    found = entries.of(listed, with_text=True)
    title = f"{listed[-1].get('agent')} session {listed[-1].get('session')}" if listed else ""
    spans = account.spans(found, gap)
    with_gaps = [*found, *_gaps(spans, gap or account.DEFAULT_GAP)]
    return Timeline(printable(title), sorted(with_gaps, key=lambda entry: entry.start), spans)


def _gaps(spans: list[Span], shortest: float) -> Iterator[Entry]:
    for use, start, end, _ in spans:
        if use == "away" and end - start >= shortest:
            yield Entry("gap", start, end, f"{durations.brief(end - start)} with no activity")
