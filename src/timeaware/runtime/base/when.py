"""Reads TIMEAWARE_DEADLINE: a clock time, an ISO time or a duration."""

from __future__ import annotations

import re
from datetime import datetime, timezone

from . import durations
from .clock import Zone
from .durations import DAY, HOUR, MINUTE

CLOCK_TIME = re.compile(r"(\d\d?)(?::([0-5]\d)|(?= ?[ap]m))(?::00)? ?([ap]m)?")


def moment(given: str, start: float, zone: Zone) -> float | None:
    """What `given` means to an agent started at `start`, or None if it is no deadline."""
    given = given.strip()
    try:
        if clock_time := CLOCK_TIME.fullmatch(given.lower()):
            return _next_occurrence(*clock_time.groups(), start=start, zone=zone)
        if re.match(r"2\d{3}-\d\d-\d\d[T ]", given):
            return _iso(given, zone)
        return start + durations.parse(given)
    except ValueError:
        return None


def _next_occurrence(*clock_time: str | None, start: float, zone: Zone) -> float:
    hours, minutes, half = int(clock_time[0] or 0), int(clock_time[1] or 0), clock_time[2]
    if hours > (12 if half else 23):
        raise ValueError("no such hour")
    if half:
        hours = hours % 12 + 12 * (half == "pm")
    wall = zone.day(start) * DAY + hours * HOUR + minutes * MINUTE
    today = zone.from_wall_clock(wall)
    return today if today > start else zone.from_wall_clock(wall + DAY)


def _iso(given: str, zone: Zone) -> float:
    parsed = datetime.fromisoformat(given.replace("Z", "+00:00"))
    if parsed.tzinfo:
        return parsed.timestamp()
    return zone.from_wall_clock(parsed.replace(tzinfo=timezone.utc).timestamp())
