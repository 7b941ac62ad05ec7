"""Finds the time between a tool's request and its answer that no call of a transcript covers.

Codex writes no item for a script of code mode, for a poll or for an approval. Left out, their time
would pass for the model's.
"""

from bisect import bisect_right
from collections.abc import Iterator

from timeaware.runtime.adapters import Payload
from timeaware.runtime.adapters.codex import rows
from timeaware.runtime.base.record import Record
from timeaware.runtime.base.values import text
from timeaware.runtime.core.event import Event

Span = tuple[float, float]

SHORTEST_GAP = 5
SCRIPTS_AND_POLLS = ("exec", "wait", "write_stdin")


class Request(Record):
    id: str
    tool: str
    asked: float
    answered: float = 0
    is_tools_time: bool  # Otherwise a gap may have been a wait for approval.

    @property
    def length(self) -> float:
        return self.answered - self.asked


def keep_track(requests: dict[str, Request], record: Payload, at: float) -> None:
    kind, call_id = text(record.get("type")), text(record.get("call_id"))
    if kind in ("function_call", "custom_tool_call"):
        tool, may_ask = text(record.get("name")), "require_escalated" in text(record.get("input"))
        is_tools_time = tool in SCRIPTS_AND_POLLS and not may_ask
        requests[call_id] = Request(id=call_id, tool=tool, asked=at, is_tools_time=is_tools_time)
    elif kind.endswith("_call_output") and call_id in requests:
        requests[call_id].answered = at
    elif rows.ending(record) or kind == "task_started":
        for request in [each for each in requests.values() if not each.answered]:
            # A turn with no end was killed, at a time that the transcript does not give.
            request.answered = request.asked if kind == "task_started" else at


def gaps(requests: dict[str, Request], events: list[Event]) -> Iterator[tuple[Request, list[Span]]]:
    """Yields (request, its gaps) for each request with time that no call covers."""
    covered = _covered(events)
    starts, ends = [start for start, _ in covered], [end for _, end in covered]
    known_waits = {event.id for event in events if event.kind == "wait"}
    for request in requests.values():
        first, last = bisect_right(ends, request.asked), bisect_right(starts, request.answered)
        between = zip(
            [request.asked, *ends[first:last]], [*starts[first:last], request.answered], strict=True
        )
        found = [(start, end) for start, end in between if end - start >= SHORTEST_GAP]
        if found and request.id not in known_waits:
            yield request, found


def _covered(events: list[Event]) -> list[Span]:
    """The times when any call ran, in order and with no overlap."""
    ends = ((event, event.at or 0) for event in events if event.finished_call)
    merged: list[Span] = []
    for start, end in sorted((event.began(end), end) for event, end in ends):
        if merged and start <= merged[-1][1]:
            start, earlier_end = merged.pop()
            end = max(end, earlier_end)
        merged.append((start, end))
    return merged
