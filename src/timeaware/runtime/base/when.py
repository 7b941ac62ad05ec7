"""Reads the deadline that a line starts with. In doubt, it says so and does not guess."""

from __future__ import annotations

import re

from . import clock_times, durations, time_forms
from .clock import Zone
from .clock_times import Unclear

EXAMPLES = "Write it as 45m, in 2 hours, 17:00, 5pm, tomorrow 9am, friday 5pm or Dec 15 9am."
MOST_WORDS = 12
LONGEST = 100
NOT_A_TIME = "is not a deadline"


def moment(given: str, start: float, zone: Zone) -> float | None:
    """What the whole of `given` means when it is said at `start`, or None if in doubt."""
    try:
        return _whole(given, start, zone)
    except Unclear:
        return None


def at_start(line: str, start: float, zone: Zone) -> tuple[float, str]:
    """The longest time that the line starts with, and the rest of the line. Raises Unclear."""
    line = line.strip()
    first_line = line[:LONGEST].partition("\n")[0]
    ends = [word.end() for word in re.finditer(r"\S+", line[: len(first_line) + 1])]
    for end in reversed([end for end in ends if end <= len(first_line)][:MOST_WORDS]):
        given, rest = line[:end], line[end:]
        if rest and given.lower().split()[-1] in time_forms.PADDING.split():
            continue
        if (due := _whole(given, start, zone)) is None:
            continue
        if rest and not given.endswith((":", ";")) and _runs_on(given, rest):
            raise Unclear("does not show where the time ends, so put a colon after it")
        return due, re.sub(r"^\s*(?:[-:\u2013\u2014] )?", "", rest)
    raise Unclear(NOT_A_TIME)


def _whole(given: str, start: float, zone: Zone) -> float | None:
    if len(given) > LONGEST:
        return None
    text = time_forms.plainly(given)
    try:
        if (length := _length(text)) is not None:
            return start + length
        return clock_times.moment(text, start, zone)
    except (ValueError, OverflowError, OSError):
        raise Unclear("has a date or a zone that does not exist") from None


def _length(text: str) -> int | None:
    form = f"({time_forms.BEFORE_LENGTH})?(.*?)(?:{time_forms.AFTER_LENGTH})?"
    lead, length = re.findall(f"^{form}$", text)[0]
    if re.fullmatch(r"(1[3-9]|2[0-3])\.[0-5]\d ?h", length):
        raise Unclear("could be a time of day or a number of hours")
    if re.fullmatch(r"\dh\d\d", length) and not lead:
        raise Unclear(f"could be a length or a time of day, so write {length}m or 0{length}")
    if re.fullmatch(r"\d+ ?h[a-z]* \d\d" + (r"|\d+h\d\d" if lead else ""), length):
        length += "m"
    length = "1h" if lead and length == "the hour" else length
    try:
        seconds = durations.parse(length)
        units = [durations.parse(f"1{unit}") for unit in re.findall(r"\d ?([a-z]+)", length)]
    except ValueError:
        return None
    return seconds if units == sorted(set(units), reverse=True) else None  # `30m 2 days of logs`


def _runs_on(given: str, rest: str) -> bool:
    """Whether the time may take in more than `given`, as in `5pm next week`, or less."""
    from difflib import get_close_matches

    said = time_forms.plainly(given)
    if re.search(r"(^| )\d+$", said) and rest.partition("\n")[0].strip():
        is_placed = re.search(rf"\b(at|by|before|until|till?|{time_forms.MONTH}) [\d ]+$", said)
        if not is_placed:
            return True  # `tomorrow 3 tests must pass`
    following = time_forms.plainly(rest[:LONGEST].partition("\n")[0]).split()
    words = [word.strip("().;:!?") for word in following]
    word = next((word for word in words if word not in time_forms.JOINERS.split()), "")
    is_misspelt = get_close_matches(word, time_forms.OFTEN_MISSPELT.split(), cutoff=0.8)
    if re.fullmatch(time_forms.MORE_TIME, word) or is_misspelt:
        return True
    if _length(said) is not None or not word:
        return False
    pair = words[words.index(word) :][:2]
    return pair[1:] == ["time"] or any(map(clock_times.zone_at, (word, " ".join(pair))))
