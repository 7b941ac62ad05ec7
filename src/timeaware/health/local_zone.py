"""Finds a TZ that the C library does not know, and would silently take for UTC."""

import os
import re
import sys

from timeaware.install.finding import Finding
from timeaware.runtime.base import clock
from timeaware.runtime.base.errors import suggestion

# A rule spelt out, such as JST-9 or <+03>-3.
POSIX_RULE = re.compile(r"(?:[A-Za-z]{3,}|<[\w+-]{3,}>)[+-]?\d")


def why_unknown(variable: str) -> Finding | None:
    name = variable.removeprefix(":")
    if name in ("", "UTC", "GMT") or POSIX_RULE.match(name):
        return None
    if sys.platform == "win32":
        problem = f"Windows misreads TZ={variable}, so notes may give the wrong time"
        return Finding(problem, "Unset TZ, or run: timeaware config timezone ZONE")
    known = clock.zone_spellings()
    in_database = os.path.join(os.environ.get("TZDIR", "/usr/share/zoneinfo"), name)
    if name in known.values() or os.path.isfile(in_database):
        return None
    fix = f"{suggestion(name, known)}Correct TZ, or unset it."
    return Finding(f"TZ={variable} is not a time zone, so notes give UTC", fix)
