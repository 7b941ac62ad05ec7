"""Takes out of an error what differs between two failures that are the same."""

from __future__ import annotations

import re

# Times, ids, durations and long numbers. A repeat that can start inside itself has a bound, or
# the search would take quadratic time.
NOISE = (
    r"\b\d{4}-\d\d-\d\dT?|(?<!\d)\d\d?:\d\d:\d\d(?:[.,]\d+)?|(?<![:.\w])\d\d?:\d\d\b"
    r"|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b0x[0-9a-f]+|\b(?=[a-f]*\d)[0-9a-f]{7,}\b"
    r"|\b(?:\d{1,9}(?:\.\d{1,20})? ?(?:[nuµm]?s|[mh]|(?:milli)?sec(?:ond)?s?|min(?:ute)?s?)){1,4}\b"
    r"|\d{4,}"
)
LONGEST = 32_000
LINES_KEPT = 40


def without_noise(error: str) -> str:
    if len(error) > LONGEST:
        # Whole lines, since noise of another length would move the cuts.
        first = error.split("\n", LINES_KEPT)[:LINES_KEPT]
        last = error.rsplit("\n", LINES_KEPT)[-LINES_KEPT:]
        error = "\n".join(line[:400] for line in first + last)
    return re.sub(NOISE, "#", error, flags=re.IGNORECASE)
