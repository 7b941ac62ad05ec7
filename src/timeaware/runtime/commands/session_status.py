"""What a session is doing now. Its last event may be old news, since some changes fire no hook."""

from __future__ import annotations

from .. import adapters
from ..base import processes
from ..base.durations import DAY, MINUTE
from ..base.record import Record
from ..core import waits
from ..core.state import State

AT_WORK = ("working", "repeating")
NEEDS_PERSON = ("needs-approval", "error", "interrupted", "waiting")  # the most pressing first
LONGEST_SILENCE = 15 * MINUTE  # of a turn at work
LONGEST_QUESTION = DAY  # where nothing shows that the agent is still there


class SessionStatus(Record):
    status: str
    waiting_since: float | None = None
    turn_started: float | None = None


def of(state: State, now: float) -> SessionStatus:
    if state.status == "ended" or (state.process and processes.is_gone(*state.process)):
        return SessionStatus(status="ended")
    last_heard, asked = state.last_activity or state.started or now, waits.open_since(state)
    if (seen := _observed(state)) and not _is_stale(seen, now, last_heard):
        return _as_observed(seen, state, asked, last_heard)
    if asked is not None:
        if state.process is None and now - asked > LONGEST_QUESTION:
            return SessionStatus(status="unknown")
        return SessionStatus(
            status="needs-approval", waiting_since=asked, turn_started=state.turn_started
        )
    if state.status in NEEDS_PERSON:
        return SessionStatus(status=state.status, waiting_since=state.turn_ended or last_heard)
    if state.status in AT_WORK and now - last_heard <= LONGEST_SILENCE:
        return SessionStatus(status=state.status, turn_started=state.turn_started)
    return SessionStatus(status="unknown")


def has_known_process(state: State) -> bool:
    """Whether its end would show, even if it were killed."""
    _, place = state.process or (0, "")
    return bool(place) and place == processes.place()


def _observed(state: State) -> adapters.Observation | None:
    adapter = adapters.of(state) if state.status_file else None
    return adapter.observe(state) if adapter and adapter.observe else None


def _is_stale(seen: adapters.Observation, now: float, last_heard: float) -> bool:
    """An agent that was killed leaves its files as they were."""
    if seen.status == "working" and seen.since:
        return now - seen.since > LONGEST_SILENCE
    return seen.status in ("working", "needs-approval") and now - last_heard > LONGEST_QUESTION


def _as_observed(
    seen: adapters.Observation, state: State, asked: float | None, last_heard: float
) -> SessionStatus:
    if seen.status == "working":
        status = state.status if state.status in AT_WORK else "working"
        return SessionStatus(status=status, turn_started=state.turn_started)
    if seen.status == "needs-approval":
        since = asked or seen.since or last_heard
        return SessionStatus(
            status=seen.status, waiting_since=since, turn_started=state.turn_started
        )
    if seen.status == "waiting" and state.status in NEEDS_PERSON:
        # The agent says only that it is idle. Its last event told why.
        return SessionStatus(status=state.status, waiting_since=state.turn_ended or last_heard)
    return SessionStatus(status=seen.status, waiting_since=seen.since or last_heard)
