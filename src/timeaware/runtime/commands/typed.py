"""Answers a command that a person types in a session. It is no prompt, and leaves no event."""

from __future__ import annotations

from collections import deque

from ..base import clock, when
from ..base.errors import TimeawareError
from ..core import activity
from ..store import handling, sessions
from ..store.surroundings import Hook
from . import session_deadline
from .table import printable

MOST_NOTES = 5
LONGEST_SLIP = 3  # words. More that are no deadline are something to tell the model.


def answer(hook: Hook, *, may_be_prompt: bool = True) -> str:
    """What to show the person, or nothing if this is a prompt for the model after all."""
    event, settings = hook.event, hook.settings
    if not handling.is_allowed(hook) or handling.is_paused(hook):
        return "" if may_be_prompt else "timeaware is paused. `timeaware doctor` says why."
    now, zone = clock.now(), clock.choose_zone(settings.timezone, event.zone)
    words = (event.command or "").split()
    name = sessions.session_name(event.agent, event.session)
    session = sessions.Session(settings.state_folder, name)
    if may_be_prompt and not _is_command(words, now, zone):
        return ""
    if activity.is_from_timer(event, session.load()):
        return ""
    try:
        if words[1:]:
            due = session_deadline.understood(" ".join(words[1:]), now, zone)
            session_deadline.change(session, due, now, event)
        lines = [session_deadline.in_words(session.load(), now, zone)]
        return "\n".join(lines if words else lines + _last_notes(session))
    except TimeawareError as error:
        return f"timeaware: {printable(str(error))}"


def _is_command(words: list[str], now: float, zone: clock.Zone) -> bool:
    if not words:
        return True
    if words[0].lower() != "deadline":
        return False
    return len(words[1:]) <= LONGEST_SLIP or when.moment(" ".join(words[1:]), now, zone) is not None


def _last_notes(session: sessions.Session) -> list[str]:
    notes = deque(session.ledger.notes(), MOST_NOTES)
    return ["Last notes:", *map(printable, notes)] if notes else ["No notes are on record."]
