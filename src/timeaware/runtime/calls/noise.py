"""Takes out of an error what differs between two failures that are the same."""

from __future__ import annotations

import re

# Times, ids, durations and long numbers. A repeat that can start inside itself has a bound, or
# the search would take quadratic time.
NOISE = (
    r"\b\d{4}-\d\d-\d\dT?|(?<!\d)\d\d?:\d\d:\d\d(?:[.,]\d+)?|(?<![:.\w])\d\d?:\d\d\b"
    r"|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b0x[0-9a-f]+|\b(?=[a-f]*\d)[0-9a-f]{7,}\b"
    r"|\b(?:\d{1,9}(?:\.\d{1,20})? ?(?:[nuµm]?s|[mh]|(?:milli)?sec(?:ond)?s?|min(?:ute)?s?)){1,4}\b"
    r"|\bduration_ms:? [\d.]{1,30}|\d{4,}"
)
# Numbers that count tries or name a process. A count of failures is not noise.
COUNTER = (
    r"\b((?:p?pid|process|goroutine|attempt|retry|try|iteration)[ :=#]{1,3}|node:|pytest-"
    r"|thread '[^'\n]{1,200}' \()\d+"
)
TEMPORARY_FOLDER = r"(?:/tmp|/var/folders|\\Temp)[/\\](?:[\w.-]{1,100}[/\\]{1,2}){0,8}"
RANDOM_NAME = r"(?<=[/\\])tmp(?:\.[A-Za-z0-9]{10}|[a-z0-9_]{8})\b"  # mktemp's and Python's
TEMPORARY_MARKS = ("tmp", "/var/folders", "\\Temp")  # Every temporary path holds one.
LONGEST = 32_000
LINES_KEPT = 40


def without_noise(error: str) -> str:
    if len(error) > LONGEST:
        # Whole lines, since noise of another length would move the cuts.
        first = error.split("\n", LINES_KEPT)[:LINES_KEPT]
        last = error.rsplit("\n", LINES_KEPT)[-LINES_KEPT:]
        error = "\n".join(line[:400] for line in first + last)
    if any(mark in error for mark in TEMPORARY_MARKS):
        error = re.sub(RANDOM_NAME, "tmp0", error)
        error = re.sub(TEMPORARY_FOLDER, lambda folder: re.sub(r"\d+", "0", folder[0]), error)
    # Looking ahead for a first character spares most places the many alternatives.
    error = re.sub(f"(?=[aginprt]){COUNTER}", r"\1#", error, flags=re.IGNORECASE)
    return re.sub(rf"(?=\d|\b[a-f])(?:{NOISE})", "#", error, flags=re.IGNORECASE)
