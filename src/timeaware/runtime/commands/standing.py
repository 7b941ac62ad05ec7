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


class Standing(Record):
    status: str
    waiting_since: float | None = None
    turn_started: float | None = None


def of(state: State, now: float) -> Standing:
    if state.status == "ended" or (state.process and processes.is_gone(*state.process)):
        return Standing(status="ended")
    last_heard, asked = state.last_activity or state.started or now, waits.open_since(state)
    if (sign := _sign(state)) and not _is_stale(sign, now, last_heard):
        return _by_sign(sign, state, asked, last_heard)
    if asked is not None:
        if state.process is None and now - asked > LONGEST_QUESTION:
            return Standing(status="unknown")
        return Standing(
            status="needs-approval", waiting_since=asked, turn_started=state.turn_started
        )
    if state.status in NEEDS_PERSON:
        return Standing(status=state.status, waiting_since=state.turn_ended or last_heard)
    if state.status in AT_WORK and now - last_heard <= LONGEST_SILENCE:
        return Standing(status=state.status, turn_started=state.turn_started)
    return Standing(status="unknown")


def _sign(state: State) -> adapters.Sign | None:
    if not state.status_file or not state.agent.isalnum():
        return None
    try:
        observe = adapters.named(state.agent).observe
    except ImportError:
        return None  # A later release knew this agent.
    return observe(state) if observe else None


def _is_stale(sign: adapters.Sign, now: float, last_heard: float) -> bool:
    """An agent that was killed leaves its files as they were."""
    if sign.status == "working" and sign.since:
        return now - sign.since > LONGEST_SILENCE
    return sign.status in ("working", "needs-approval") and now - last_heard > LONGEST_QUESTION


def _by_sign(sign: adapters.Sign, state: State, asked: float | None, last_heard: float) -> Standing:
    if sign.status == "working":
        status = state.status if state.status in AT_WORK else "working"
        return Standing(status=status, turn_started=state.turn_started)
    if sign.status == "needs-approval":
        since = asked or sign.since or last_heard
        return Standing(status=sign.status, waiting_since=since, turn_started=state.turn_started)
    if sign.status == "waiting" and state.status in NEEDS_PERSON:
        # The agent says only that it is idle. Its last event told why.
        return Standing(status=state.status, waiting_since=state.turn_ended or last_heard)
    return Standing(status=sign.status, waiting_since=sign.since or last_heard)
