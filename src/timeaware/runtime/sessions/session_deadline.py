"""A deadline as a person sets and reads it, from a shell or from inside the agent."""

from __future__ import annotations

from .. import settings, when
from ..base.clock import Zone
from ..base.durations import DAY, brief
from ..base.errors import usage_error
from ..core import assignments, deadlines
from ..core.event import Event
from ..core.state import State
from ..handling import surroundings
from ..store import deadline_for_all, traces
from ..store.sessions import Session
from ..when.clock_times import Unclear
from . import changing

OFF = ("off", "none", "clear", "cancel")
FURTHEST = 3650 * DAY
LONGEST_QUOTED = 60
TITLES = {"own": "Deadline", "all": "Deadline for all sessions", "limit": "The agent's time limit"}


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


def change(
    session: Session, due: float | None, now: float, typed: Event | None = None, task: str = ""
) -> None:
    """Sets a session's deadline. One that comes with a task ends with that task."""
    folder, variable = session.state_folder, surroundings.deadline_variable() if typed else ""
    with changing.state_of(session, now, typed) as state:
        # Until the marked time, this agent's new sessions look for a deadline to take over.
        if due and due > (traces.last(folder, session.agent, "deadline") or 0):
            traces.mark(folder, session.agent, "deadline", due)
        deadlines.set_by_command(state, due, now, variable or deadlines.variable_in(state))
        if task:
            assignments.begin(state, "deadline", now)


def change_for_all(install: str, due: float | None, now: float, typed: Event | None = None) -> None:
    for folder in sorted(settings.state_folders(install)):
        with changing.writing(folder, typed):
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
