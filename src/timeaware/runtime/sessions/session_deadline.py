"""A deadline as a person sets and reads it, from a shell or from inside the agent."""

from __future__ import annotations

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from .. import settings, when
from ..base import files, paths, processes
from ..base.clock import Zone
from ..base.durations import DAY, brief
from ..base.errors import TimeawareError, from_os_error, usage_error
from ..core import deadlines
from ..core.event import Event
from ..core.state import State
from ..handling import surroundings
from ..handling.handler import LOCK_WAIT
from ..store import deadline_for_all, traces
from ..store.sessions import Session
from ..when.clock_times import Unclear

OFF = ("off", "none", "clear", "cancel")
FURTHEST = 3650 * DAY
LONGEST_QUOTED = 60
TITLES = {"own": "Deadline", "all": "Deadline for all sessions", "limit": "The agent's time limit"}
FORBIDDEN = (errno.EROFS, errno.EACCES, errno.EPERM)


def understood(given: str, now: float, zone: Zone) -> tuple[float | None, str]:
    """Parses a deadline into its moment (None for `off`) and the words that follow."""
    if given.strip().lower() in OFF:
        return None, ""
    quoted = repr(given if len(given) <= LONGEST_QUOTED else f"{given[:LONGEST_QUOTED]}...")
    try:
        due, rest = when.at_start(given, now, zone)
    except Unclear as reason:
        raise usage_error(f"{quoted} {reason}", when.EXAMPLES) from None
    if due <= now:
        raise usage_error(f"{quoted} has already passed", when.EXAMPLES)
    if due - now > FURTHEST:
        raise usage_error(f"{quoted} is over ten years away", when.EXAMPLES)
    return due, rest


def change(session: Session, due: float | None, now: float, typed: Event | None = None) -> None:
    """Sets a session's deadline, without making the session look more recent or active."""
    folder = session.state_folder
    with _writing(folder, typed), files.Lock(session.lock_file, LOCK_WAIT):
        state, variable = session.load(), ""
        if typed:  # A typed command may be the session's first event.
            state.agent, state.session = typed.agent, typed.session[:200]
            state.folder, variable = state.folder_after(typed), surroundings.deadline_variable()
            if typed.process and not state.process:
                state.process = typed.process, processes.pid_namespace()
        # Until the marked time, this agent's new sessions look for a deadline to take over.
        if due and due > (traces.last(folder, session.agent, "deadline") or 0):
            traces.mark(folder, session.agent, "deadline", due)
        deadlines.set_by_command(state, due, now, variable or deadlines.variable_in(state))
        session.save(state, files.modified(session.state_file) or now)


def change_for_all(install: str, due: float | None, now: float, typed: Event | None = None) -> None:
    for folder in sorted(settings.state_folders(install)):
        with _writing(folder, typed):
            deadline_for_all.change(folder, due, now)


def in_words(state: State, state_folder: str, now: float, zone: Zone) -> str:
    known = deadlines.of(state, deadline_for_all.read(state_folder), now)
    lines = []
    for each in known:
        left = each.due - now
        distance = f"{brief(left)} left" if left > 0 else f"passed {brief(-left)} ago"
        lines.append(f"{TITLES[each.kind]}: {zone.full(each.due)}, {distance}.")
    if sum(each.due > now for each in known) > 1:
        lines.append("The earliest holds.")
    return "\n".join(lines) or "No deadline."


@contextmanager
def _writing(folder: str, typed: Event | None) -> Iterator[None]:
    if paths.in_foreign_home(folder):
        raise TimeawareError("is another user's", "Run this as that user, without sudo.", folder)
    try:
        yield
    except TimeoutError:
        raise TimeawareError("the session is busy", "Try again.") from None
    except OSError as error:
        explained = from_os_error(error, folder)
        if error.errno in FORBIDDEN and not typed:
            explained.fix += " From an agent's sandbox, type it in the session or a terminal."
        raise explained from None
