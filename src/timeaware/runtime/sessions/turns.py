"""How long a turn usually takes in this project, from a person's prompt to the answer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

from ..base.clock import from_utc
from ..base.durations import brief
from . import lookup

if TYPE_CHECKING:
    from ..store.formats.ledger_rows import Row

FEWEST, ENOUGH = 3, 100


class Turn(NamedTuple):
    """The usual length of a turn, with the fields that `--json` prints."""

    turns: int
    median_seconds: int
    long_seconds: int  # Nine in ten took no longer.


def usual(install: str, since: float) -> Turn | None:
    lengths: list[float] = []
    for session in reversed(lookup.in_this_project(install, None)):
        lengths += _lengths(lookup.readable_rows(session, since))
        if len(lengths) >= ENOUGH:
            break
    if len(lengths) < FEWEST:
        return None
    long = sorted(lengths)[len(lengths) * 9 // 10]
    return Turn(len(lengths), round(median(lengths)), round(long))


def in_words(turn: Turn) -> str:
    typical, long = brief(turn.median_seconds), brief(turn.long_seconds)
    return f"A turn here usually takes {typical}, and seldom over {long} ({turn.turns} turns)."


def _lengths(rows: Iterable[Row]) -> Iterator[float]:
    """Yields the length of each turn that ran to its end, less its waits for the person."""
    began = None
    for row in rows:
        if row["kind"] == "wait" and began is not None:
            began += from_utc(row["at"]) - from_utc(row["started_at"])
        elif row.get("subagent") or row.get("joins_turn"):
            continue
        elif row["kind"] == "prompt":
            began = from_utc(row["at"]) if row.get("human") else None
        elif row["kind"] == "turn_end":
            if began is not None and row.get("ending", "done") == "done":
                yield max(0, from_utc(row["at"]) - began)
            began = None
