"""What the clock showed on each day of use, and how far it can therefore be trusted.

A wrong clock looks like a long absence, so no one reading is believed. They are listed in the
order that they were taken.
"""

from __future__ import annotations

from ..base.durations import DAY, HOUR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Callable

MOST_DAYS = 400
NEW_DAY = 20 * HOUR  # So that a person who starts work a little earlier has a new one too.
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
    """Tells whether what was stored at a moment is surely older than the retention."""
    now = trusted_time(readings)
    if now is None or not retention:
        return lambda moment: False
    earliest = now - retention
    first_kept = next(place for place, day in enumerate(readings) if earliest <= day <= now)
    # These came later and only look older, since the clock had been set back.
    misdated = [day for day in readings[first_kept:] if day < earliest]
    return lambda moment: moment < earliest and all(abs(moment - day) > DAY for day in misdated)
