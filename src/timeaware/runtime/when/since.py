"""Reads `--since`: a length of time, or a day that has begun."""

from __future__ import annotations

import re

from .. import settings
from ..base import clock, durations
from ..base.durations import DAY
from ..base.errors import usage_error
from . import clock_times, time_forms

HELP = "a length, today, yesterday, a weekday or a date"
EXAMPLES = "Write it as 90m, 7d, today, yesterday, monday, Dec 28 or 2026-12-28."
DAYS_BACK = {"today": 0, "yesterday": 1}


def start(given: str | None, install: str) -> float:
    """When the period starts, or 0 if none is given."""
    now = clock.now()
    return 0 if given is None else max(0, now - seconds_back(given, install, now))


def seconds_back(given: str, install: str, now: float) -> float:
    """How long before `now` the period starts. A day starts at midnight in the person's zone."""
    zone = clock.Zone(settings.load("", install).timezone)
    try:
        day = _day(time_forms.plainly(given[:100]), zone.day(now))
        if day is None:
            return _length(given)
    except clock_times.Unclear as unclear:
        raise usage_error(f"--since {given[:100]!r} {unclear}", EXAMPLES) from None
    return now - min(clock_times.when_clocks_show(day * DAY, zone.offset))


def _length(given: str) -> int:
    try:
        return durations.parse(given.lower().removesuffix("ago"))
    except ValueError:
        problem = "needs a unit" if given.isdecimal() else "is no length of time or day"
        raise clock_times.Unclear(problem) from None


def _day(text: str, today: int) -> int | None:
    """The latest day that fits the text, in days since the epoch."""
    if text in DAYS_BACK:
        return today - DAYS_BACK[text]
    if said := re.fullmatch(rf"(last )?({time_forms.WEEKDAY})", text):
        latest = today - bool(said[1])
        return latest - (latest + 3 - time_forms.WEEKDAYS.index(said[2][:3])) % 7  # 0 is a Thursday
    for kind, form in time_forms.PARTS:
        if kind == "date" and (said := re.fullmatch(form, text)):
            return _date(said.groupdict(), today)
    return None


def _date(said: dict[str, str], today: int) -> int:
    try:
        day = max(clock_times.dates(said, range(today - 365, today + 1)))
    except ValueError:
        raise clock_times.Unclear("is a date that does not exist") from None
    if day > today:
        raise clock_times.Unclear("is in the future")
    return day
