"""Keeps track of who last did something in a session, and when."""

from __future__ import annotations

from . import attention, polling, under_way
from .context import Pause, Surroundings
from .event import MAIN, Event
from .state import SessionFields, State, memory_in
from .waits import Wait

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .doing_kinds import DoingKind
    from .event import Ending

AFTER_TURN: dict[Ending, DoingKind] = {
    "done": "waiting",
    "interrupted": "interrupted",
    "error": "error",
}
MOST_SCHEDULED = 50


class Memory(SessionFields):
    installs: dict[str, int] = {}  # by launcher's folder: when that launcher was installed
    scheduled: list[str] = []  # the hashes of prompts that a timer will send


def open_session(event: Event, state: State, surroundings: Surroundings) -> None:
    _notice_reinstall(state, surroundings)
    if state.started is None:
        state.agent, state.session = event.agent, event.session[:200]
        state.started = event.began(surroundings.now)
        state.inherited = bool(event.last_activity)
    state.folder = state.folder_after(event)
    state.repository = surroundings.repository or state.repository
    state.tree = surroundings.tree or state.tree
    state.zone = event.zone[:64]
    # A session may move to a server, whose process is not the session's.
    if event.process or event.kind in ("start", "prompt"):
        state.process = (event.process, surroundings.pid_namespace) if event.process else None
    if surroundings.terminal is not None:
        state.terminal = surroundings.terminal
    if event.status_file:
        state.status_file = event.status_file[:1024]
    if event.scheduled is not None:
        memory_in(state, Memory).scheduled = list(event.scheduled[:MOST_SCHEDULED])
    # Trust the agent's own last activity for a session that is new to us, or after a rewind.
    if event.last_activity and (state.last_activity is None or event.kind == "rewind"):
        state.last_activity = event.last_activity
    if state.was_learnt and (event.last_activity or 0) > (state.last_activity or 0):
        state.last_activity = event.last_activity


def follow_clock_back(state: State, now: float) -> float:
    """Treats a clock that went back as no time passing. Returns how far back it went."""
    jump = max(0, (state.last_activity or now) - now)
    if jump:
        state.last_activity = now
        state.last_prompt = state.last_prompt and state.last_prompt - jump
        state.turn_started = state.turn_started and state.turn_started - jump
    return jump


def is_from_timer(prompt_hash: str, state: State) -> bool:
    return prompt_hash in memory_in(state, Memory).scheduled


def joins_running_turn(event: Event, state: State) -> bool:
    is_same_turn = bool(event.turn) and event.turn == state.turn
    return event.kind == "prompt" and is_same_turn and state.turn_started is not None


def pause_before(
    event: Event, state: State, surroundings: Surroundings, closed: list[Wait]
) -> Pause | None:
    """The idle time that this event ends, or None if the agent may have been at work all along."""
    # A turn's end closes no pause: until then, the agent was at work.
    if event.kind not in ("prompt", "call", "wait", "wait_end") or state.last_activity is None:
        return None
    now, call = surroundings.now, event.finished_call
    began = max(state.last_activity, min(surroundings.missed_at, now))
    is_mid_turn = state.turn_started is not None
    if event.joins_turn or (is_mid_turn and began < surroundings.skipped_at):
        return None
    if event.kind == "prompt":
        is_bound = is_mid_turn and event.abilities.hides_interruptions
        return Pause(began=began, ended=event.began(now), is_bound=is_bound)
    if call and call.asks_person:
        return Pause(began=began, ended=now)  # Until the answer, nothing was going on.
    if call and call.duration is None:
        return None
    if event.abilities.hides_work and not any(wait.is_exact for wait in closed):
        return None
    return Pause(began=began, ended=event.began(now))


def record(event: Event, state: State, now: float, closed: list[Wait]) -> None:
    under_way.keep_track(event, state, now)
    polling.keep_track(event, state, now)
    if event.kind == "start":
        state.status, state.turn_ended = "waiting", now
    if event.kind == "session_end":
        state.status, state.turn_ended = "ended", now
    if not event.is_activity or now < (state.last_activity or now):
        return  # An event that arrives out of order says nothing of the present.
    state.last_activity, state.was_learnt = now, False
    if closed and (inputs := [wait.ended for wait in closed if wait.was_input]):
        state.last_prompt = max(inputs)
    attention.keep_track(event, state, now, closed)
    if event.subagent != MAIN:
        return
    if event.kind == "call" and event.call and event.call.asks_person:
        state.last_prompt = now
    if event.kind == "prompt" and event.human:
        state.last_prompt = event.began(now)
        state.turns += 1
    _follow_turn(event, state, now)


def _follow_turn(event: Event, state: State, now: float) -> None:
    state.turn = event.turn or state.turn
    if event.kind == "turn_end":
        state.status, state.turn_started, state.turn_ended = AFTER_TURN[event.ending], None, now
        state.forget_idle_subagents(now)
    elif not event.abilities.ends_turns:
        state.status = "unknown"
    else:
        state.status = "working"
        if state.turn_started is None or (event.kind == "prompt" and not event.joins_turn):
            state.turn_started = event.began(now)


def _notice_reinstall(state: State, surroundings: Surroundings) -> None:
    memory = memory_in(state, Memory)
    install, installed_at = surroundings.install, surroundings.installed_at
    if memory.installs.get(install) == installed_at:
        return
    if install in memory.installs:
        state.forget_activity()
    memory.installs = {**memory.installs, install: installed_at}
