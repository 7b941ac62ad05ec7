"""Gives each moment of a session to one use, so that parallel calls count once."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from typing import Literal, NamedTuple, TypeVar, get_args

from timeaware.runtime.base.durations import HOUR, MINUTE

from .entries import Entry

Use = Literal["model", "tools", "approvals", "questions", "waiting", "unknown", "away"]
MARKS = ("prompt", "call", "wait", "turn_end", "session_end")  # these show a turn's course
BY_START = attrgetter("start")
DEFAULT_GAP = 30 * MINUTE
LONGEST_APPROVAL = 2 * HOUR  # After a longer wait for approval, the person counts as away.


class Span(NamedTuple):
    use: Use
    start: float
    end: float
    cause: Entry | None = None  # the call or the wait that took this time


@dataclass
class Cost:
    name: str
    runs: int = 0
    seconds: float = 0


AnyCost = TypeVar("AnyCost", bound=Cost)


def spans(entries: list[Entry], gap: float | None) -> list[Span]:
    """Divides the time from the first entry to the last into spans, in order, with no overlap."""
    gap = gap or DEFAULT_GAP
    calls = [entry for entry in entries if entry.kind == "call"]
    delegated = _delegated(calls, entries)
    # While the main agent works on, a subagent's wait holds up only that subagent.
    at_work = list(_outside(list(_main_turns(entries)), delegated))
    own_waits = list(_waits([entry for entry in entries if not entry.subagent], gap))
    other_waits = _stacked([list(_waits([entry for entry in entries if entry.subagent], gap))])
    plain_calls = [_foreground(call) for call in calls if not (call.delegates and delegated)]
    known = _stacked([own_waits, list(_outside(other_waits, at_work)), plain_calls])
    rest = [_unless_a_gap(span, gap) for span in _outside(list(_turns(entries)), known)]
    idle = [span for span in rest if span.use == "away"]
    awake = [span for span in rest if span.use != "away"]
    return _stacked([known, awake, list(_waits_for_jobs(idle, calls)), idle])


def totals(found: Iterable[Span]) -> dict[Use, float]:
    seconds: dict[Use, float] = dict.fromkeys(get_args(Use), 0)
    for use, start, end, _ in found:
        seconds[use] += end - start
    return seconds


def worth_naming(costs: Iterable[AnyCost], most: int) -> list[AnyCost]:
    """The largest costs first, without any under a second or under 1% of the largest."""
    ranked = sorted(costs, key=lambda cost: cost.seconds, reverse=True)[:most]
    return [cost for cost in ranked if cost.seconds >= max(1, ranked[0].seconds / 100)]


def _foreground(call: Entry) -> Span:
    return Span("tools", call.start, call.background_at or call.end, call)


def _delegated(calls: list[Entry], entries: list[Entry]) -> list[Span]:
    """The spans of calls to subagents, if the ledger has the subagents' own events."""
    if not any(entry.subagent for entry in entries):
        return []
    return _stacked([[_foreground(call) for call in calls if call.delegates]])


def _waits_for_jobs(idle: list[Span], calls: list[Entry]) -> Iterator[Span]:
    """The idle time that counts as tools' time, because a background job's end ended it."""
    starts = [span.start for span in idle]
    for job in calls:
        place = bisect_right(starts, job.end) - 1
        if job.background_at and job.came_to_an_end and place >= 0 and job.end <= idle[place].end:
            yield Span("tools", max(job.start, idle[place].start), job.end, job)


def _main_turns(entries: list[Entry]) -> Iterator[Span]:
    marks = [entry for entry in entries if entry.kind in MARKS and not entry.subagent]
    for mark, following in pairwise(marks):
        if mark.kind not in ("turn_end", "session_end"):
            yield Span("model", mark.start, following.start)


def _waits(entries: list[Entry], gap: float) -> Iterator[Span]:
    for entry in entries:
        if entry.kind != "wait" and not entry.is_question:
            continue
        use: Use = "questions" if entry.is_question else "approvals"
        use = use if entry.is_exact else "unknown"
        is_absence = entry.end - entry.start >= max(gap, LONGEST_APPROVAL)
        yield Span("away" if is_absence else use, entry.start, entry.end, entry)


def _turns(entries: list[Entry]) -> Iterator[Span]:
    """What the session was doing between one sign of life and the next, calls aside."""
    marks = [entry for entry in entries if entry.kind in MARKS]
    last = max((entry.end for entry in entries), default=0)
    if entries:
        marks.append(Entry("gap", last, last, ""))
    state: Literal["turn", "idle", "ended"] = "turn"
    for mark, following in pairwise(marks):
        if mark.kind == "session_end":
            state = "ended"
        elif not mark.subagent:
            state = "idle" if mark.kind == "turn_end" else "turn"
        yield Span(_use_between(state, mark, following), mark.start, following.start)


def _use_between(state: str, mark: Entry, following: Entry) -> Use:
    if state == "ended":
        return "away"
    if state == "turn":
        # With no end to the turn, the model may have stopped at any time.
        is_new_turn = following.human and not following.joins_turn
        return "unknown" if is_new_turn or following.kind == "session_end" else "model"
    if following.human or following.kind == "session_end":
        return "waiting"
    return "model" if mark.subagent or following.subagent else "away"


def _unless_a_gap(span: Span, gap: float) -> Span:
    return span._replace(use="away") if span.end - span.start >= gap else span


def _stacked(layers: list[list[Span]]) -> list[Span]:
    """Merges layers of spans. In an overlap the earlier layer wins, and then the earlier span."""
    taken: list[Span] = []
    for layer in layers:
        apart, covered = [], 0.0
        for span in sorted(layer, key=BY_START):
            apart.append(span if span.start >= covered else span._replace(start=covered))
            covered = max(covered, span.end)
        taken = sorted([*taken, *_outside(apart, taken)], key=BY_START)
    return taken


def _outside(wanted: list[Span], taken: list[Span]) -> Iterator[Span]:
    """The parts of `wanted` that `taken` leaves free. Each list is in order, with no overlap."""
    ends = [span.end for span in taken]
    for span in wanted:
        use, start, end, cause = span
        place = bisect_right(ends, start)
        while place < len(taken) and taken[place].start < end:
            if start < taken[place].start:
                yield Span(use, start, taken[place].start, cause)
            start = max(start, taken[place].end)
            place += 1
        if start < end:
            yield span if start == span.start else Span(use, start, end, cause)
