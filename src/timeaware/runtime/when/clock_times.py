"""Works out the moment that a clock time means, with any day and zone beside it."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import date
from functools import cache

from ..base import clock
from ..base.clock import Zone
from ..base.durations import DAY, HOUR, MINUTE
from . import time_forms

Parts = dict[str, re.Match[str]]
Offset = Callable[[float], int]

EPOCH = date(1970, 1, 1)
DAYS_AHEAD = {"today": 0, "tomorrow": 1, "overmorrow": 2}
NAMED_TIMES = {"noon": 12 * HOUR, "midday": 12 * HOUR, "midnight": DAY}
# With no am or pm, an hour is taken only if it is in the daytime, or soon.
DAWN, DUSK, SOON = 7 * HOUR, 19 * HOUR, 3 * HOUR
_zone_spellings = cache(clock.zone_spellings)  # Listing the zones opens every zone's file.


class Unclear(Exception):
    """The text is meant as a time, but is ambiguous. The message says what to add."""


def moment(text: str, start: float, zone: Zone) -> float | None:
    """The moment that a clock time means, perhaps a past one. None if it is no clock time."""
    parts = _parts(text)
    if not parts or not parts.keys() - {"filler", "zone"}:
        return None
    if "time" not in parts:
        raise Unclear("needs a time of day")
    if parts["time"][0] == text and text.isdecimal() and len(text) <= 2:
        raise Unclear(f"needs a unit, as in {text}m, or am or pm")
    offset = _offset(parts, zone)
    wall_now = start + offset(start)  # A day goes with the zone that it was given in.
    today = int(wall_now // DAY)
    days, times = _days(parts, today), _times_of_day(parts, wall_now)
    if len(times) > 1 and days and today not in days:
        times = [each for each in times if DAWN + HOUR <= each < DUSK - HOUR]
        if not times:
            raise Unclear("needs am or pm")
    moments = [
        each
        for day in days or range(today - 1, today + 3)
        for time in times
        for each in when_clocks_show(day * DAY + time, offset, _named_offset(parts))
    ]
    due = min((each for each in moments if each > start), default=max(moments))
    if len(times) > 1 and due - start > SOON and not DAWN <= (due + offset(due)) % DAY < DUSK:
        raise Unclear("needs am or pm")
    _check_zone_name(parts, offset(due))
    return due


def _parts(text: str) -> Parts | None:
    parts: Parts = {}
    while text:
        for kind, form in time_forms.PARTS:
            # A part ends with its word, but for the T and the zone of ISO 8601.
            if found := re.match(rf"(?:{form})(?:(?= |$|z$|[+-]\d)|(?<=\dt))", text):
                if kind in parts and kind != "filler":
                    return None
                break
        else:
            return None
        parts[kind], text = found, text[found.end() :].lstrip()
    place = parts["zone"].groupdict().get("place") if "zone" in parts else None
    if place and not zone_at(place):
        return None
    return None if "filler" in parts and parts["filler"] is found else parts


def _times_of_day(parts: Parts, wall_now: float) -> list[int]:
    """The possible times in seconds from midnight. There are two if am or pm is not given."""
    said = parts["time"].groupdict()
    if "name" in said:
        return [NAMED_TIMES[said["name"]]]
    digits = said.get("quarter_to") or said["hour"]
    hour, half = int(digits), said.get("half")
    rest = int(said.get("minute") or 0) * MINUTE + int(said.get("second") or 0)
    rest -= 15 * MINUTE if "quarter_to" in said else 0
    if hour * HOUR + rest > DAY or (half and hour > 12):
        raise Unclear("is no time of day")
    daypart = parts["daypart"]["name"] if "daypart" in parts else ""
    morning = hour % 12 * HOUR + rest
    if daypart.endswith("night") and half != "p" and hour <= 12 and morning < 6 * HOUR:
        is_under_way = daypart == "tonight" and wall_now % DAY < morning
        return [morning if is_under_way else morning + DAY]
    if not half and (hour > 12 or digits.startswith("0") or _is_on_24_hours(parts)):
        return [hour * HOUR + rest]
    if half or daypart:
        is_morning = half == "a" if half else daypart == "morning"
        return [morning if is_morning else morning + 12 * HOUR]
    return [morning % DAY, morning + 12 * HOUR]


def _is_on_24_hours(parts: Parts) -> bool:
    is_iso = "date" in parts and parts["date"][0].startswith("20") and "-" in parts["date"][0]
    is_utc = "zone" in parts and "sign" in parts["zone"].groupdict()
    forms = r"\d\d[:.]\d\d.*|" * (is_iso or is_utc) + r"\d\dh?\d\d|.*uhr"
    return bool(re.fullmatch(forms, parts["time"][0]))


def _days(parts: Parts, today: int) -> list[int]:
    """The days since the epoch that fit every part of the text. Empty if no day is named."""
    said = []
    if "date" in parts:
        written = parts["date"].groupdict()
        # A date of a few weeks ago is a slip, and not next year's.
        first, end = (0, 62) if written.keys() == {"day"} else (-60, 305)
        said.append(dates(written, range(today + first, today + end)))
    if "day" in parts:
        said.append([today + DAYS_AHEAD[parts["day"][0]]])
    if "weekday" in parts:
        said.append(_weekdays(parts, today, said[0] if said else None))
    elif "week" in parts:
        raise Unclear("needs a day")
    if "daypart" in parts and parts["daypart"][0].startswith(("this", "tonight")):
        said.append([today])
    days = sorted(set(said[0]).intersection(*said)) if said else []
    if said and not days:
        raise Unclear("names no one day")
    return days


def dates(said: dict[str, str], nearby: range) -> list[int]:
    """The days since the epoch that fit a date. One with no year is looked for in `nearby`."""
    day, month = said.get("day", ""), said.get("month", "")
    if "first" in said:
        month, day = sorted((said["first"], said["second"]), key=int)
        if int(month) != int(day) <= 12:
            raise Unclear("could have the day or the month first, so name the month")
    number = time_forms.MONTHS.index(month[:3]) + 1 if month.isalpha() else int(month or 0)
    if said.get("year"):
        return [(date(int(said["year"]), number, int(day)) - EPOCH).days]
    known = {each: date.fromordinal(EPOCH.toordinal() + each) for each in nearby}
    return [each for each, on in known.items() if on.day == int(day) and number in (0, on.month)]


def _weekdays(parts: Parts, today: int, among: list[int] | None) -> list[int]:
    monday = today - (today + 3) % 7  # The epoch was a Thursday.
    this_week = monday + time_forms.WEEKDAYS.index(parts["weekday"]["name"][:3])
    if among is not None:
        return [day for day in among if (day - this_week) % 7 == 0]
    if "week" in parts:
        return [this_week + 7 * parts["week"][0].startswith("next")]
    if not parts["weekday"]["next"]:
        return [day for day in (this_week, this_week + 7) if day >= today]
    if this_week > today:
        raise Unclear("could be this week or next, so say which, or give the date")
    return [this_week + 7]


def _offset(parts: Parts, own: Zone) -> Offset:
    if "zone" not in parts:
        return own.offset
    said = parts["zone"].groupdict()
    if "name" in said:
        return Zone(time_forms.ZONES[said["name"]][0]).offset
    if "place" in said:
        return Zone(zone_at(said["place"])).offset
    size = int(said["hours"] or 0) * HOUR + int(said["minutes"] or 0) * MINUTE
    if size > 14 * HOUR or (said.get("bare") and _may_be_a_range(parts, size)):
        raise Unclear("looks like two times")
    return lambda _: -size if said["sign"] == "-" else size


def zone_at(place: str) -> str:
    return _zone_spellings().get(place.replace(" ", "_"), "")


def _may_be_a_range(parts: Parts, end: int) -> bool:
    """Whether a bare offset may be the end of a range, as in 09:00-11:00."""
    if "date" not in parts:
        return True
    is_later = end > int(parts["time"].groupdict().get("hour") or 0) * HOUR
    return parts["zone"]["sign"] == "-" and is_later and not parts["date"].groupdict().get("iso")


def _named_offset(parts: Parts) -> int | None:
    """What a name such as EST stands for. ET and a region stand for no one offset."""
    name = parts["zone"].groupdict().get("name") if "zone" in parts else None
    hours = time_forms.ZONES[name][1] if name else None
    return None if hours is None else hours * HOUR


def _check_zone_name(parts: Parts, offset: int) -> None:
    """Refuses a name such as EST on a day when it does not apply, since either may be meant."""
    if _named_offset(parts) not in (None, offset):
        name = parts["zone"]["name"]
        region, hours = time_forms.ZONES[name]
        raise Unclear(f"is not in {name.upper()} on that day, so write {region} or UTC{hours:+}")


def when_clocks_show(wall: float, offset: Offset, named_offset: int | None = None) -> list[float]:
    """The moments when clocks show `wall`: two when they go back, unless a name says which.

    A time that the clocks skip is read as if they had not changed.
    """
    before, after = wall - offset(wall - DAY), wall - offset(wall + DAY)
    shown = [each for each in {before, after} if each + offset(each) == wall] or [before]
    return [each for each in shown if offset(each) == named_offset] or shown
