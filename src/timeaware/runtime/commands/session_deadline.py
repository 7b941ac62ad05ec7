"""A session's deadline as a person sets and reads it, from a shell or from inside the agent."""

from __future__ import annotations

import os

from ..base import files, paths, when
from ..base.clock import Zone
from ..base.durations import brief
from ..base.errors import TimeawareError, usage_error
from ..core.event import Event
from ..core.facts import deadline
from ..core.state import State
from ..store import surroundings
from ..store.handling import LOCK_WAIT
from ..store.sessions import Session

OFF = ("off", "none", "clear")


def understood(given: str, now: float, zone: Zone) -> float | None:
    """None is no deadline."""
    if given.lower() in OFF:
        return None
    due = when.moment(given, now, zone)
    if due is None:
        raise usage_error(f"{given[: when.LONGEST]!r} is not a deadline", when.EXAMPLES)
    if due <= now:
        raise usage_error(f"{given!r} has already passed", when.EXAMPLES)
    return due


def change(session: Session, due: float | None, now: float, typed: Event | None = None) -> None:
    """Changes nothing else, so the session looks no more recent or active than it did."""
    folder = os.path.dirname(session.state_file)
    if paths.in_foreign_home(folder):
        raise TimeawareError("is another user's", "Run this as that user, without sudo.", folder)
    try:
        with files.Lock(session.lock_file, LOCK_WAIT):
            state, variable = session.load(), ""
            if typed:  # It may be the first that we hear of the session, and of its variable.
                state.agent, state.session = typed.agent, typed.session[:200]
                state.folder, variable = state.folder_after(typed), surroundings.deadline_variable()
            deadline.set_by_command(state, due, now, variable or deadline.variable_in(state))
            session.save(state, files.modified(session.state_file) or now)
    except TimeoutError:
        raise TimeawareError("the session is busy", "Try again.") from None
    except OSError as error:
        fix = "An agent's sandbox cannot set it: type the command in the session or a terminal."
        raise TimeawareError(error.strerror or "cannot be written", fix, folder) from None


def in_words(state: State, now: float, zone: Zone) -> str:
    due = deadline.due_in(state)
    if due is None:
        return "No deadline."
    distance = f"{brief(due - now)} left" if now < due else f"passed {brief(now - due)} ago"
    return f"Deadline: {zone.full(due)}, {distance}."
