"""The wording of notes. They land in system messages, so outside text is plain or left out."""

from __future__ import annotations

import os

from ..base.clock import Zone
from ..base.durations import DAY, brief, coarse
from .event import Call, Event
from .state import State

LABEL = "[timeaware]"
PLAIN = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._/-"
MOST_NAMES = 5
STALE = "what was seen before may be out of date"


def compose(stamp: str, facts: list[str]) -> str:
    if not facts:
        return stamp and f"{LABEL} {stamp}"
    return f"{LABEL} {'. '.join([stamp, *facts] if stamp else facts)}."


def stamp(now: float, zone: Zone, form: str, *, full: bool) -> str:
    if form == "iso":
        return f"{zone.iso(now)} {_plain(zone.name, also='+')}".rstrip()
    return zone.full(now) if full or form == "full" else zone.short(now)


def baseline(event: Event, zone: Zone, *, details: bool) -> list[str]:
    facts = ["Real time, from the user's hook; the timeaware skill has the rules"]
    if details:
        known = {
            "UTC": Zone("UTC").format("%Y-%m-%d %H:%M", event.time),
            "zone": _plain(zone.name, also="+"),
            "session": _plain(event.session),
            "ledger": _plain(event.ledger_path, also=" :\\~", longest=300),
        }
        facts.append(", ".join(f"{name} {value}" for name, value in known.items() if value))
    return facts


def turn(event: Event, state: State) -> str:
    parts = [
        f"Turn {state.turns + event.human}",
        f"session {brief(event.time - (state.started or 0))}",
    ]
    if state.last_prompt is not None:
        parts.append(f"{brief(event.time - state.last_prompt)} since the last prompt")
    return ", ".join(parts)


def gap(seconds: float, since: str, ended: str) -> str:
    when = f"At {ended} it had been " if ended else ""
    return f"{when}{brief(seconds)} since the last {since}; {STALE}"


def gap_hint(seconds: float, since: str, *, new_date: bool) -> str:
    date = ", and the date has changed" if new_date and seconds < DAY else ""
    return f"It is {coarse(seconds)} since the last {since}{date}; {STALE}"


def changes(paths: tuple[str, ...] | list[str], project: str, *, head_moved: bool) -> list[str]:
    prefix = os.path.normcase(os.path.join(project, ""))
    inside = [p[len(prefix) :] for p in paths if project and os.path.normcase(p).startswith(prefix)]
    names = [name for path in inside if (name := _plain(path.replace(os.sep, "/")))][:MOST_NAMES]
    others = len(paths) - len(names)
    files = ", ".join(names)
    if others:
        count = f"{others} {'other ' if names else ''}file{'s' if others > 1 else ''}"
        files = f"{files} and {count}" if names else count
    parts = [part for part in (files, "git HEAD moved" if head_moved else "") if part]
    return [f"Changed since: {'; '.join(parts)}"] if parts else []


def summary(first: float | None, last: float, zone: Zone) -> str:
    if first is None:
        return f"Summary covers the time up to {zone.dated(last)}"
    return f"Summary covers {zone.dated(first)} to {zone.seen_from(first, last)}"


def took(call: Call, usual: float | None = None) -> str:
    fact = f"That call took {brief(call.duration or 0)}"
    if call.includes_wait:
        fact += ", with any wait for approval"
    if usual is not None:
        fact += f"; usually {brief(usual) if usual >= 1 else 'under 1s'}"
    return fact


def repeat_failure(seconds: float, count: int) -> str:
    return f"Same call failed the same way {brief(seconds)} ago ({count} times)"


def unattended(seconds: float, *, check_in: bool) -> str:
    fact = f"No user input for {brief(seconds)}"
    return f"{fact}; sum up and check in with the user" if check_in else fact


def time_left(deadline: float, now: float, zone: Zone) -> str:
    return f"{brief(deadline - now)} left until {zone.seen_from(now, deadline)}"


def deadline_passed(deadline: float, now: float, zone: Zone) -> str:
    return f"The deadline of {zone.seen_from(now, deadline)} passed {brief(now - deadline)} ago"


def _plain(text: str, also: str = "", longest: int = 60) -> str:
    return text if len(text) <= longest and not text.strip(PLAIN + also) else ""
