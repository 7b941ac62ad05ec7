"""The current time, time zones, and the formats that a time is told in."""

from __future__ import annotations

import os
import sys
import time
from functools import lru_cache

from .durations import DAY, HOUR
from .errors import usage_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from datetime import tzinfo

# Spelt out because strftime follows the locale.
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
# Setup puts this beside the runtime where the OS has no zone database.
BUNDLED_ZONES = "tzdata.zip"
ZONE_FOLDERS = ("/usr/share/zoneinfo", "/usr/share/lib/zoneinfo", "/etc/zoneinfo")


def now() -> float:
    given = os.environ.get("TIMEAWARE_NOW")
    if not given:
        return time.time()
    if not given.replace(".", "", 1).isdecimal() or float(given) >= 2**34:
        raise usage_error("TIMEAWARE_NOW is not a time in epoch seconds", "Unset it.")
    return float(given)


def slept() -> float:
    """How long the machine has been suspended since it started, where the system tells."""
    if sys.platform == "linux":
        return round(time.clock_gettime(time.CLOCK_BOOTTIME) - time.monotonic())
    if sys.platform == "darwin":
        awake = time.clock_gettime(time.CLOCK_UPTIME_RAW)
        return round(time.clock_gettime(time.CLOCK_MONOTONIC_RAW) - awake)
    return 0


def utc(moment: float) -> str:
    minute, milliseconds = divmod(round(moment * 1000), 60_000)
    digits = str(milliseconds).zfill(5)
    return f"{_utc_minute(minute)}:{digits[:2]}.{digits[2:]}Z"


@lru_cache(8)  # A transcript's rows come many to a minute.
def _utc_minute(minute: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M", time.gmtime(minute * 60))


def from_utc(text: str) -> float:
    import datetime  # A `from` here would take longer than the parsing.

    return datetime.datetime.fromisoformat(text.replace("Z", "+00:00")).timestamp()


class Zone:
    """A time zone: `local`, `UTC` or an IANA name. An unknown name raises ValueError."""

    def __init__(self, name: str = "local") -> None:
        self._is_local = name == "local"
        self._rules = None if name in ("local", "UTC") else _rules(name)
        self.name = _local_name() if self._is_local else name

    def offset(self, moment: float) -> int:
        if self._rules is None:
            return time.localtime(moment).tm_gmtoff if self._is_local else 0
        from datetime import datetime

        shift = datetime.fromtimestamp(moment, self._rules).utcoffset()
        return int(shift.total_seconds()) if shift else 0

    def day(self, moment: float) -> int:
        return int((moment + self.offset(moment)) // DAY)

    def short(self, moment: float) -> str:
        return self.format("%H:%M", moment)

    def dated(self, moment: float) -> str:
        return f"{self._weekday(moment)} {self.format('%Y-%m-%d %H:%M', moment)}"

    def full(self, moment: float) -> str:
        return f"{self.dated(moment)} {self._offset_text(moment)}"

    def iso(self, moment: float) -> str:
        stamp = self.format("%Y-%m-%dT%H:%M", moment) + self._offset_text(moment)
        return f"{stamp} {self._weekday(moment)[:3]}"

    def seen_from(self, reference: float, moment: float) -> str:
        """The clock time of `moment`, with its date unless it is on the day of `reference`."""
        return self.short(moment) if self.day(moment) == self.day(reference) else self.dated(moment)

    def format(self, pattern: str, moment: float) -> str:
        return time.strftime(pattern, time.gmtime(moment + self.offset(moment)))

    def _weekday(self, moment: float) -> str:
        return WEEKDAYS[(self.day(moment) + 3) % 7]  # The epoch was a Thursday.

    def _offset_text(self, moment: float) -> str:
        offset = self.offset(moment)
        return f"{'-' if offset < 0 else '+'}{abs(offset) // HOUR:02}:{abs(offset) // 60 % 60:02}"


def choose_zone(setting: str, agents_own: str = "") -> Zone:
    try:
        return Zone(agents_own if setting == "local" and agents_own else setting)
    except ValueError:
        return Zone()  # An agent's unknown zone must not stop the hook.


def zone_spellings() -> dict[str, str]:
    """Every zone by its name and by its city, in lower case."""
    _offer_bundled_zones()
    from zoneinfo import available_timezones

    names = sorted(available_timezones(), reverse=True)
    cities = {name.rpartition("/")[2].lower(): name for name in names if "GMT" not in name}
    return {**cities, **{name.lower(): name for name in names}}


def _local_name() -> str:
    """The IANA name, or nothing where the machine does not tell."""
    given = os.environ.get("TZ", "").lstrip(":")
    if given and not os.path.isabs(given):
        # The system treats an unknown name as UTC.
        folders = os.environ.get("TZDIR", ""), *ZONE_FOLDERS
        is_known = any(os.path.isfile(f"{folder}/{given}") for folder in folders if folder)
        return given if is_known or given == "UTC" else ""
    path = os.path.realpath(given or "/etc/localtime")
    return path.rpartition("zoneinfo")[2].partition("/")[2] if "zoneinfo" in path else ""


def _rules(name: str) -> tzinfo:
    _offer_bundled_zones()
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (KeyError, OSError, ValueError):
        raise ValueError("expected local, UTC or an IANA name such as Europe/Paris") from None


def _offer_bundled_zones() -> None:
    archive = os.path.join(os.path.dirname(os.path.dirname(__file__)), BUNDLED_ZONES)
    if archive not in sys.path and os.path.exists(archive):
        sys.path.append(archive)
