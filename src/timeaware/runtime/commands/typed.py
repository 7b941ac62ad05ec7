"""Answers a command that a person types in a session. It is a prompt only if a task follows."""

from __future__ import annotations

import re
from collections import deque

from .. import when
from ..base import clock
from ..base.durations import DAY
from ..base.errors import TimeawareError, explained
from ..base.record import Record
from ..base.table import printable
from ..core import activity
from ..core.facts.hurry import is_on as is_hurried
from ..handling import handler, surroundings
from ..handling.surroundings import Hook
from ..sessions import session_deadline
from ..store import sessions
from . import hurry

MOST_NOTES = 5
TABLE_CELLS = 76  # Agents indent an answer.
COMMAND = re.compile(r"(deadline|hurry)\b[:,]?\s*(.*)", re.IGNORECASE | re.DOTALL)
FOR_ALL = re.compile(r"(?<!\S)(?:--|[\u2013\u2014])all(?!\S)")  # Some keyboards join two dashes.
PAUSED = "timeaware is paused. `timeaware doctor` says why."


class Answer(Record):
    shown: str = ""  # text for the person alone
    task: str = ""  # the task that followed the command
    starts_turn: bool = False


def answer(hook: Hook) -> Answer:
    event, settings = hook.event, hook.settings
    if (event.command or "").lower() == "sessions":
        return Answer(shown=sessions_table(hook.install))
    asked = COMMAND.fullmatch(event.command or "")
    if event.command and not asked:
        return Answer(starts_turn=True)
    if not handler.is_active(hook):
        return Answer(shown=PAUSED if asked else "", starts_turn=True)
    now, zone = clock.now(), clock.choose_zone(settings.timezone, event.zone)
    name = sessions.session_name(event.agent, event.session)
    session = sessions.Session(settings.state_folder, name)
    try:
        if activity.is_from_timer(session.key.keyed(event.prompt_hash), session.load()):
            return Answer(starts_turn=True)
        if not asked:
            return Answer(shown=_overview(hook, session, now, zone))
        if asked[1].lower() == "hurry":
            task = hurry.obey(asked[2], session, now, event)
            shown = hurry.in_words(session.load(), settings)
        else:
            task = _set_deadline(asked[2], hook, session, now, zone)
            shown = session_deadline.in_words(session.load(), settings.state_folder, now, zone)
        return Answer(shown=shown, task=task, starts_turn=bool(task))
    except (TimeawareError, OSError) as error:
        lines = [f"timeaware: {explained(error)}"]
        if asked:  # The agent has taken the line off the screen.
            lines += f"Nothing was set or sent. You typed: {event.command}".splitlines()
        return Answer(shown="\n".join(map(printable, lines)))


def sessions_table(install: str) -> str:
    from ..sessions import session_rows, session_table

    try:
        rows = session_rows.read(install, DAY)
    except (TimeawareError, OSError) as error:
        return printable(f"timeaware: {explained(error)}")
    command = "run timeaware sessions"
    return session_table.as_text(rows, with_ended=False, cells=TABLE_CELLS, command=command)


def about_the_variable(hook: Hook) -> str:
    """A warning for the person, if TIMEAWARE_DEADLINE cannot be read or has passed."""
    given, zone = surroundings.deadline_variable(), clock.choose_zone(hook.settings.timezone)
    if not handler.is_active(hook):
        return ""
    now = clock.now()
    if (due := when.moment(given, now, zone)) and due > now:
        return ""
    problem = "has already passed" if due else "is not understood, and sets nothing"
    return f"timeaware: TIMEAWARE_DEADLINE {problem}. {when.EXAMPLES}"


def _set_deadline(
    line: str, hook: Hook, session: sessions.Session, now: float, zone: clock.Zone
) -> str:
    """Sets the deadline, if one is given, and returns the task that follows it."""
    given, is_for_all = _without_flag(line, now, zone)
    if not given:
        return ""
    due, task = session_deadline.understood(given, now, zone)
    if is_for_all:
        session_deadline.change_for_all(hook.install, due, now, hook.event)
    else:
        session_deadline.change(session, due, now, hook.event, task)
    return task


def _without_flag(line: str, now: float, zone: clock.Zone) -> tuple[str, bool]:
    """`--all` is ours before the time or right after it, but not in `30m run git add --all`."""
    if flag := FOR_ALL.search(line):
        before, after = line[: flag.start()].strip(), line[flag.end() :].strip()
        if before.lower() in ("", *session_deadline.OFF) or when.moment(before, now, zone):
            return f"{before}: {after}" if before and after else before or after, True
    return line, False


def _overview(hook: Hook, session: sessions.Session, now: float, zone: clock.Zone) -> str:
    state, notes = session.load(), deque(session.ledger.notes(), MOST_NOTES)
    lines = [session_deadline.in_words(state, session.state_folder, now, zone)]
    if is_hurried(state, hook.settings):
        lines.append(hurry.in_words(state, hook.settings))
    lines += ["Last notes:", *map(printable, notes)] if notes else ["No notes are on record."]
    return "\n".join(lines)
