"""Waits for the person's approval or answer, which are neither a call's time nor the model's.

Most agents tell when a wait begins and not when it ends. The end is then worked out from what
comes next.
"""

from __future__ import annotations

from ..base.record import Record, copy_of, with_newest
from .event import MAIN, Call, Event
from .state import SessionFields, State, memory_in

MOST_WAITS = 16
SIDE_BY_SIDE = 2  # A call that began this soon after the question did not wait for its answer.
QUICKEST_PERSON = 1  # A quicker answer came from a rule or another hook, not from a person.


class Wait(Record):
    subagent: str
    began: float
    ended: float
    is_exact: bool = True  # If False, `ended` is only the latest that the wait can have ended.
    by_person: bool = True

    @property
    def was_input(self) -> bool:
        return self.by_person and self.ended - self.began >= QUICKEST_PERSON


class Memory(SessionFields):
    # Each is the wait's start, its subagent, and the call's id, tool and args_hash where known.
    open_waits: dict[str, tuple[float, str, str, str, str]] = {}
    recent_waits: list[tuple[float, float, str]] = []  # each wait's start, end and subagent


def open_since(state: State) -> float | None:
    starts = [began for began, *_ in memory_in(state, Memory).open_waits.values()]
    return min(starts, default=None)


def tools_that_ask(state: State) -> list[str]:
    return [tool for _, _, _, tool, _ in memory_in(state, Memory).open_waits.values()]


def resumed_at(state: State, subagent: str, asked_for: float) -> float:
    """When a call that is under way began, or went on after the last wait that may be its own."""
    recent = memory_in(state, Memory).recent_waits
    return max([asked_for, *(ended for _, ended, whose in recent if whose == subagent)])


def begin(event: Event, state: State, now: float) -> None:
    memory = memory_in(state, Memory)
    tool, args_hash = (event.call.tool, event.call.args_hash) if event.call else ("", "")
    key = f"{event.subagent} {event.id or args_hash}"
    wait = now, event.subagent, event.id, tool, args_hash
    memory.open_waits = with_newest(memory.open_waits, key, wait, MOST_WAITS)


def close(event: Event, state: State, now: float) -> list[Wait]:
    """Closes and returns the waits that this event shows to be over."""
    memory = memory_in(state, Memory)
    closed, still_open = [], {}
    for key, saved in memory.open_waits.items():
        began, subagent, call_id, tool, args_hash = saved
        wait = Wait(subagent=subagent, began=min(began, now), ended=now)
        if event.call and event.kind == "call":
            is_its_own = _is_its_call(event, event.call, call_id, tool, args_hash)
            is_over = _ends_with_call(wait, event, event.call, is_its_own=is_its_own)
        else:
            is_over = _ends_with(wait, event, call_id)
        if is_over:
            closed.append(wait)
        else:
            still_open[key] = saved
    if closed:
        recent = [(wait.began, wait.ended, wait.subagent) for wait in closed]
        memory.open_waits = still_open
        memory.recent_waits = [*memory.recent_waits, *recent][-MOST_WAITS:]
    return closed


def without_waits(call: Call, event: Event, state: State, now: float) -> Call:
    """The call, with what is known of the waits that fell inside it."""
    recent = memory_in(state, Memory).recent_waits
    if not recent or call.duration is None:
        return call
    start = event.began(now)
    inside = [
        (began, ended, whose)
        for began, ended, whose in recent
        if start - SIDE_BY_SIDE <= began and start < ended <= now
    ]
    if not inside:
        return call
    call = copy_of(call)
    if call.includes_wait and not call.delegates:
        call.duration_unreliable |= any(whose == event.subagent for _, _, whose in inside)
    elif call.delegates:
        waited, covered = 0.0, start
        for began, ended, _ in sorted(inside):
            waited += max(0, ended - max(began, covered))
            covered = max(covered, ended)
        call.duration, call.waited = now - start - waited, waited
    return call


def _is_its_call(event: Event, call: Call, call_id: str, tool: str, args_hash: str) -> bool:
    if call_id and event.id:
        return call_id == event.id
    # An answer is written into the question's arguments.
    return not tool or args_hash == call.args_hash or (call.asks_person and tool == call.tool)


def _ends_with_call(wait: Wait, event: Event, call: Call, *, is_its_own: bool) -> bool:
    """Whether this call ends the wait. Moves the wait's end to the call's start, if known."""
    call_began = event.began(wait.ended)
    if wait.subagent != event.subagent:
        # A subagent that was refused may end with no event of its own.
        wait.is_exact = False
        return call.delegates and call.outcome != "running" and call_began <= wait.began
    if event.ends_waits:
        return False
    if is_its_own and call.asks_person:
        return True
    began_later = call.duration is not None and call_began > wait.began + SIDE_BY_SIDE
    if began_later or (is_its_own and call.duration is not None and not call.includes_wait):
        # After a refusal, the model thought for some of that time.
        wait.ended, wait.is_exact = max(wait.began, call_began), is_its_own
        return True
    wait.is_exact = False
    return is_its_own


def _ends_with(wait: Wait, event: Event, call_id: str) -> bool:
    is_own = wait.subagent == event.subagent
    if event.kind == "wait_end":
        return is_own and (call_id == event.id or not call_id or not event.id)
    if event.kind == "job_end" and event.call and wait.subagent != MAIN:
        wait.by_person = wait.is_exact = False
        return event.call.job == wait.subagent  # The subagent was refused, and has since ended.
    if event.kind in ("start", "session_end"):
        wait.by_person, wait.is_exact = False, event.kind == "session_end"
        return True
    if event.kind == "turn_end":
        wait.is_exact = event.ending == "interrupted"
        return is_own or (event.subagent == MAIN and event.ending != "done")
    wait.is_exact = False
    return event.kind == "prompt" and (event.human or is_own)
