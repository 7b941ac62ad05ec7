"""What the clock showed on each day of use, and how far it can therefore be trusted.

A wrong clock looks like a long absence, so no single reading is believed. Readings are listed in
the order that they were taken.
"""

from __future__ import annotations

from collections.abc import Callable

from ..base.durations import DAY, HOUR

MOST_DAYS = 400
NEW_DAY = 20 * HOUR  # Under 24 hours, so that an earlier start than yesterday's counts too.
DAYS_TO_AGREE = 5
DAILY = 2 * DAY
LONGEST_STEP = 30 * DAY


def with_today(readings: list[float], now: float) -> list[float]:
    is_new_day = not readings or abs(now - readings[-1]) >= NEW_DAY
    return [*readings, now][-MOST_DAYS:] if is_new_day else readings


def trusted_time(readings: list[float]) -> float | None:
    """A moment that has surely been reached, or None while the clock is in doubt."""
    last = readings[-DAYS_TO_AGREE:]
    steps = [later - earlier for earlier, later in zip(last, last[1:])]
    if len(last) < DAYS_TO_AGREE or not all(0 < step <= LONGEST_STEP for step in steps):
        return None
    return last[-2] if max(steps) <= DAILY else last[0]


def expiry(readings: list[float], retention: int | None) -> Callable[[float], bool]:
    """Returns a test of whether something stored at a moment is surely past the retention."""
    now = trusted_time(readings)
    if now is None or not retention:
        return lambda moment: False
    earliest = now - retention
    first_kept = next(place for place, day in enumerate(readings) if earliest <= day <= now)
    # These readings came later and only look older, since the clock had been set back.
    misdated = [day for day in readings[first_kept:] if day < earliest]
    return lambda moment: moment < earliest and all(abs(moment - day) > DAY for day in misdated)
