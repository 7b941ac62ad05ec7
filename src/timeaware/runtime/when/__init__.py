"""Reads the deadline that a line starts with. In doubt, it says so and does not guess."""

from __future__ import annotations

import re
from itertools import dropwhile

from ..base import durations
from ..base.clock import Zone
from . import clock_times, time_forms
from .clock_times import Unclear

EXAMPLES = "Write it as 45m, in 2 hours, 17:00, 5pm, tomorrow 9am, friday 5pm or Dec 15 9am."
MOST_WORDS = 12
LONGEST = 100
NEARBY = 4  # words after a time, among which more of it is looked for
JOINERS = time_forms.JOINERS.split()
NOT_A_TIME = "is not a deadline"
NO_CLEAR_END = "does not show where the time ends, so put a colon after it"
UNKNOWN_ZONE = (
    "may name a zone, so write it as UTC+2 or Europe/Paris, or else put a colon after the time"
)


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
        following = rest[:LONGEST].partition("\n")[0]
        if following.strip() and not given.endswith((":", ";")):
            _check_its_end(given, following, start, zone)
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


def _check_its_end(given: str, following: str, start: float, zone: Zone) -> None:
    """Raises Unclear if the time may take in more of the line than `given`, or less."""
    is_clock_time = _length(time_forms.plainly(given)) is None
    if _ends_in_a_count(given) or _goes_on(following):
        raise Unclear(NO_CLEAR_END)
    if not is_clock_time:
        return
    if _may_name_a_zone(following):
        raise Unclear(UNKNOWN_ZONE)
    shorter = re.sub(time_forms.MAY_BEGIN_A_TASK, "", given.lower())
    may_be_shorter = moment(shorter, start, zone) not in (None, moment(given, start, zone))
    if may_be_shorter or _has_more_before_a_colon(following):
        raise Unclear(NO_CLEAR_END)


def _ends_in_a_count(given: str) -> bool:
    """Whether the last number may be a count, as in `tomorrow 3 tests must pass`."""
    said = time_forms.plainly(given)
    is_placed = re.search(rf"\b(at|by|before|until|till?|{time_forms.MONTH}) [\d ]+$", said)
    return bool(re.search(r"(^| )\d+$", said)) and not is_placed


def _goes_on(following: str) -> bool:
    """Whether the following words may be more of the time, as `next week` is after `5pm`."""
    from difflib import get_close_matches

    word = "".join(_past_joiners(time_forms.plainly(following))[:1])
    is_misspelt = get_close_matches(word, time_forms.OFTEN_MISSPELT.split(), cutoff=0.8)
    return bool(is_misspelt or re.fullmatch(time_forms.MORE_TIME, word))


def _may_name_a_zone(following: str) -> bool:
    """Whether the next words may name a zone, as do `SAST`, `London` and `in Germany`."""
    words = _past_joiners(following)[:NEARBY]
    if not words:
        return False
    first, *others = lowered = [word.lower() for word in words]
    looks_like_one = re.fullmatch(r"[A-Z]{2,5}", words[0]) or re.match(r"\W*in [A-Z]", following)
    # A sentence such as `fix the time parser` has a joiner before its `time`.
    is_whose_time = "time" in others and set(lowered[: lowered.index("time")]).isdisjoint(JOINERS)
    is_place = any(map(clock_times.zone_at, (first, " ".join(lowered[:2]))))
    return bool(
        looks_like_one or is_whose_time or is_place or first in time_forms.OTHER_ZONES.split()
    )


def _has_more_before_a_colon(following: str) -> bool:
    """Whether more of the time may lie before a colon, as in `5pm release day: ship it`."""
    phrase, colon, _ = f"{following} ".partition(": ")
    words = _past_joiners(phrase)
    has_time_word = any(re.fullmatch(time_forms.MORE_TIME, word.lower()) for word in words)
    is_a_name = all(word.istitle() for word in words) and bool(words)
    return bool(colon) and len(words) <= NEARBY and (has_time_word or is_a_name)


def _past_joiners(text: str) -> list[str]:
    words = (word.strip("()[].,;:!?") for word in text.split())
    return list(dropwhile(lambda word: not word or word.lower() in JOINERS, words))
