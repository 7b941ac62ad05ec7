"""What a session is doing, more finely than its status, and how that is said."""

from __future__ import annotations

from ..base.durations import brief
from ..base.record import Record
from ..core import jobs, polling, waits
from ..core.jobs import Job
from ..core.state import State
from . import running_calls, session_status
from .running_calls import Timed
from .session_status import SessionStatus

# Each kind with its words, in the table's order.
KINDS = {
    "approval": "needs approval",
    "question": "asks a question",
    "overdue": "overdue",
    "error": "stopped by an error",
    "interrupted": "interrupted",
    "waiting": "waiting for you",
    "repeating": "repeating a failure",
    "polling": "polling",
    "running": "running",
    "thinking": "thinking",
    "working": "working, cannot tell on what",
    "background": "background",
    "new": "not prompted yet",
    "unknown": "unknown, last heard of",
    "ended": "ended",
}
NEED_THE_PERSON = ("approval", "question", "overdue", "error", "interrupted", "waiting")


class Doing(Record):
    kind: str
    since: float | None
    status: SessionStatus
    call: Timed | None = None

    @property
    def needs_person(self) -> bool:
        return self.kind in NEED_THE_PERSON

    def words(self, now: float) -> str:
        said = KINDS[self.kind]
        if self.since is None:
            return said
        age = brief(max(0, now - self.since))
        if self.call is None:
            return f"{said} {age} ago" if self.kind in ("unknown", "ended") else f"{said}, {age}"
        name, usual = self.call.name, self.call.usual
        if self.kind == "overdue":
            return f"{said}: {name}, {age}" + (f", usually {usual.words}" if usual else "")
        timed = f"{name}, {age}" + (f" of usually {usual.words}" if usual else "")
        return timed if self.kind == "running" else f"{said}: {timed}"


def of(state: State, install: str, now: float) -> Doing:
    status = session_status.of(state, now)
    if status.status == "needs-approval":
        kind = "question" if _asks_a_question(state) else "approval"
        return Doing(kind=kind, since=status.waiting_since, status=status)
    if status.status == "waiting" or _is_busy_with_a_job(state, status):
        return _between_turns(state, status, install, now)
    if status.status in session_status.NEEDS_PERSON:
        return Doing(kind=status.status, since=status.waiting_since, status=status)
    in_turn = status.status != "ended" and state.status in session_status.AT_WORK
    running = running_calls.in_the_turn(state) if in_turn else None
    if running and _may_still_run(state, now):
        return _with_calls(running, state, install, now)
    if status.status in session_status.AT_WORK:
        return _between_calls(state, status, is_seen=running is not None)
    return Doing(kind=status.status, since=state.last_activity or state.started, status=status)


def _asks_a_question(state: State) -> bool:
    from .. import calls

    return any(calls.describe(tool, {}).asks_person for tool in waits.tools_that_ask(state))


def _is_busy_with_a_job(state: State, status: SessionStatus) -> bool:
    """An agent may call itself busy while only a subagent in the background is."""
    is_between_turns = status.status == "working" and state.status == "waiting"
    return is_between_turns and any(
        job.call.delegates for job in running_calls.in_the_background(state)
    )


def _may_still_run(state: State, now: float) -> bool:
    """An agent that was killed leaves its call as it was, and only its process shows that."""
    silence = now - (state.last_activity or now)
    return session_status.has_known_process(state) or silence <= session_status.LONGEST_QUESTION


def _between_turns(state: State, status: SessionStatus, install: str, now: float) -> Doing:
    if state.last_activity is None or (state.turn_ended or 0) > state.last_activity:
        return Doing(kind="new", since=None, status=status)
    if not (running := running_calls.in_the_background(state)):
        return Doing(kind="waiting", since=status.waiting_since, status=status)
    call = running_calls.most_telling(running, state, install, now)
    is_from_this_turn = max(job.started for job in running) >= jobs.last_prompted(state)
    if not (call.usual or is_from_this_turn or any(job.call.delegates for job in running)):
        # Most likely it is a server, which nobody awaits.
        return Doing(kind="waiting", since=status.waiting_since, status=status)
    kind = "background" if call.late_by is None else "overdue"
    return Doing(kind=kind, since=call.started, status=status, call=call)


def _with_calls(running: list[Job], state: State, install: str, now: float) -> Doing:
    status = SessionStatus(status=state.status, turn_started=state.turn_started)
    if asked := [job.started for job in running if job.call.asks_person]:
        status.status, status.waiting_since = "needs-approval", min(asked)
        return Doing(kind="question", since=min(asked), status=status)
    call = running_calls.most_telling(running, state, install, now)
    if call.late_by is None and polling.under_way(state):
        return _between_calls(state, status, is_seen=True)
    kind = "running" if call.late_by is None else "overdue"
    return Doing(kind=kind, since=call.started, status=status, call=call)


def _between_calls(state: State, status: SessionStatus, *, is_seen: bool) -> Doing:
    if status.status == "repeating":
        return Doing(kind="repeating", since=None, status=status)
    if polled := polling.under_way(state):
        call = Timed(name=polled[0], started=polled[1], usual=None, late_by=None)
        return Doing(kind="polling", since=call.started, status=status, call=call)
    return Doing(kind="thinking" if is_seen else "working", since=None, status=status)
