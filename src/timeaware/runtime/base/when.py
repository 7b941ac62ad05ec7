"""Reads a deadline as people write it: a clock time, perhaps with its day, or a duration."""

from __future__ import annotations

import re
from datetime import date, datetime, timezone

from . import durations
from .clock import WEEKDAYS, Zone
from .durations import DAY, HOUR, MINUTE

EXAMPLES = "Write it as 45m, in 2 hours, 17:00, 17h00, 5pm, tomorrow 9am or 2026-12-15T09:00."
LONGEST = 100
IN_WORDS = {"an hour": "1h", "half an hour": "30m", "a day": "1d", "a week": "1w"}
NAMED_TIMES = {"noon": 12 * HOUR, "midday": 12 * HOUR, "midnight": DAY}
DAY_NAMES = {name.lower()[:size]: i for i, name in enumerate(WEEKDAYS) for size in (3, 9)}
DAY_WORD = re.compile(rf"\b(today|tomorrow|2\d{{3}}-\d\d-\d\d|{'|'.join(DAY_NAMES)})\b")
FILLERS = ("at", "by", "on", "until")
TWELVE_HOUR = re.compile(r"(\d\d?)(?:[:.]([0-5]\d))?(?::00)? ?([ap])\.?m\.?")
# `1h30` might be a duration as well, so with an `h` the hour needs both its digits.
TWENTY_FOUR_HOUR = re.compile(r"(\d\d?(?=:)|\d\d(?=h))[:h]([0-5]\d)(?::00)?")
ISO = re.compile(r"2\d{3}-\d\d-\d\d[t ]\d\d[\d:.+z -]*")


def moment(given: str, start: float, zone: Zone) -> float | None:
    """What `given` means when it is said at `start`, or None if it is no deadline."""
    text = " ".join(given[:LONGEST].lower().strip().strip("\"'").replace(", ", " ").split())
    try:
        if ISO.fullmatch(text):
            return _iso(text, start, zone)
        if text.startswith("in "):
            return start + _length(re.sub(r"(?<=\dh)(\d\d)$", r"\1m", text.removeprefix("in ")))
        candidates = _on_the_clock(text, zone.day(start), zone)
        return _first_after(start, candidates) if candidates else start + _length(text)
    except (ValueError, OverflowError, OSError):
        return None


def _length(text: str) -> int:
    return durations.parse(IN_WORDS.get(text, text))


def _on_the_clock(text: str, today: int, zone: Zone) -> list[float]:
    """The moments that a clock time may mean, earliest first."""
    rest = DAY_WORD.sub("", text, count=1).split()
    time_of_day = _time_of_day(" ".join(word for word in rest if word not in FILLERS))
    if time_of_day is None:
        return []
    named = DAY_WORD.search(text)
    days = _days(named[1], today) if named else [today, today + 1]
    return [each for day in days for each in _when_clocks_show(day * DAY + time_of_day, zone)]


def _time_of_day(text: str) -> int | None:
    if (found := TWELVE_HOUR.fullmatch(text)) and int(found[1]) <= 12:
        hours = int(found[1]) % 12 + (12 if found[3] == "p" else 0)
    elif (found := TWENTY_FOUR_HOUR.fullmatch(text)) and int(found[1]) <= 23:
        hours = int(found[1])
    else:
        return NAMED_TIMES.get(text)
    return hours * HOUR + int(found[2] or 0) * MINUTE


def _days(word: str, today: int) -> list[int]:
    if word == "today":
        return [today]
    if word == "tomorrow":
        return [today + 1]
    if word in DAY_NAMES:
        coming = today + (DAY_NAMES[word] - today - 3) % 7  # The epoch was a Thursday.
        return [coming, coming + 7]
    return [(date.fromisoformat(word) - date(1970, 1, 1)).days]


def _iso(text: str, start: float, zone: Zone) -> float:
    parsed = datetime.fromisoformat(text.replace("z", "+00:00"))
    if parsed.tzinfo:
        return parsed.timestamp()
    wall = parsed.replace(tzinfo=timezone.utc).timestamp()
    return _first_after(start, _when_clocks_show(wall, zone))


def _when_clocks_show(wall: float, zone: Zone) -> list[float]:
    """Twice on the night that they go back. A time that they skip is read as if they had not."""
    before, after = wall - zone.offset(wall - DAY), wall - zone.offset(wall + DAY)
    return sorted(each for each in {before, after} if each + zone.offset(each) == wall) or [before]


def _first_after(start: float, moments: list[float]) -> float:
    return next((each for each in moments if each > start), moments[-1])
