"""Keeps track of who last did something in a session, and when."""

from __future__ import annotations

from ..base.record import Record, part_of
from .context import Pause, Surroundings
from .event import MAIN, Event
from .state import State


class Memory(Record):
    installs: dict[str, int] = {}  # launcher's folder: when it was installed


def open_session(event: Event, state: State, surroundings: Surroundings) -> None:
    _notice_reinstall(state, surroundings)
    if state.started is None:
        state.agent, state.session = event.agent, event.session[:200]
        state.started = event.began(surroundings.now)
        state.inherited = bool(event.last_activity)
    state.folder = state.folder_after(event)
    state.zone = event.zone[:64]
    # The agent's word serves for a session that we have not seen, or a branch that it went back to.
    if event.last_activity and (state.last_activity is None or event.kind == "rewind"):
        state.last_activity = event.last_activity


def pause_before(event: Event, state: State, now: float) -> Pause | None:
    # A turn that ends late was the agent at work.
    if event.kind not in ("prompt", "call") or state.last_activity is None:
        return None
    # While a question waits for its answer, nothing is going on.
    is_answer = event.call is not None and event.call.asks_person
    return Pause(began=state.last_activity, ended=now if is_answer else event.began(now))


def record(event: Event, state: State, now: float) -> None:
    if not event.is_activity:
        return
    state.last_activity = now
    if event.subagent != MAIN:
        return
    if event.human or (event.call and event.call.asks_person):
        state.last_prompt = now if event.call else event.began(now)
    if event.kind == "prompt" and event.human:
        state.turns += 1
    if event.kind == "turn_end":
        state.status = "waiting"
    else:
        state.status = "working" if event.ends_turns else "unknown"


def _notice_reinstall(state: State, surroundings: Surroundings) -> None:
    memory = part_of(state, Memory)
    install, installed_at = surroundings.install, surroundings.installed_at
    if memory.installs.get(install, installed_at) != installed_at:
        state.forget_activity()
    memory.installs = {**memory.installs, install: installed_at}
