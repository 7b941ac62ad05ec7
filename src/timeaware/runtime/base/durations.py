"""Lengths of time, as people type them and as notes give them."""

from __future__ import annotations

import re

MINUTE, HOUR, DAY = 60, 3600, 86400
UNITS = (("d", DAY), ("h", HOUR), ("m", MINUTE), ("s", 1))
SPELLINGS = {
    1: "s sec secs second seconds",
    MINUTE: "m min mins minute minutes",
    HOUR: "h hr hrs hour hours",
    DAY: "d day days",
    7 * DAY: "w wk week weeks",
    31 * DAY: "mo month months",
    365 * DAY: "y yr yrs year years",
}
LONGEST = 36500 * DAY
# Below each length, the step that people round to.
ROUNDING = ((MINUTE, 1), (2 * MINUTE, 10), (3 * HOUR, MINUTE), (DAY, 5 * MINUTE))


def parse(text: str) -> int:
    """Seconds in `90s`, `1h30m`, `1.5 Hours` or `1 hour and 30 min`."""
    sizes = {word: size for size, words in SPELLINGS.items() for word in words.split()}
    _, *terms = pieces = re.split(r"(\d*\.?\d+)", text.lower().strip()[:100])
    units = [unit.replace("and", "").strip(" ,.\t\xa0") for unit in terms[1::2]]
    if units == [""] and not pieces[0]:
        raise ValueError(f"a bare number is ambiguous, so add a unit, as in {terms[0]}m")
    if pieces[0] or not units or not all(unit in sizes for unit in units):
        raise ValueError("expected a duration such as 90s, 10m, 1h30m or 2d")
    seconds = sum(float(number) * sizes[unit] for number, unit in zip(terms[::2], units))
    if seconds > LONGEST:
        raise ValueError("expected a duration of at most 100 years")
    return round(seconds)


def exact(seconds: float) -> str:
    return "".join(part for part in _parts(seconds) if part[0] != "0") or "0s"


def brief(seconds: float) -> str:
    """Rounded as people do: 47s, 1m30s, 45m, 2h15m, 3d."""
    step = next((step for below, step in ROUNDING if seconds < below), HOUR)
    return two_units(step * int(seconds / step + 0.5))


def two_units(seconds: float) -> str:
    parts = _parts(seconds)
    while parts and parts[0][0] == "0":
        del parts[0]
    return "".join(part for part in parts[:2] if part[0] != "0") or "0s"


def coarse(seconds: float) -> str:
    minutes = round(seconds / MINUTE)
    if minutes < 58:
        return _about(minutes if minutes < 10 else 5 * round(minutes / 5), "minute", "a")
    if seconds < 23.5 * HOUR:
        return _about(round(seconds / HOUR), "hour", "an")
    return _about(round(seconds / DAY), "day", "a")


def _about(count: int, unit: str, article: str) -> str:
    return f"about {count} {unit}s" if count > 1 else f"about {article} {unit}"


def _parts(seconds: float) -> list[str]:
    rest = max(0, int(seconds))
    parts = []
    for letter, size in UNITS:
        count, rest = divmod(rest, size)
        parts.append(f"{count}{letter}")
    return parts
