# Written by timeaware setup, checksum 000000000000.
"""Prompts that Hermes writes itself, and the ends of jobs that they tell of."""

import re
from collections.abc import Iterator
from typing import Any

from .events import OUTPUT_KEPT

# Not every [IMPORTANT: counts, since a person's call of a skill starts so too.
OPENING = re.compile(
    r"\[(ASYNC DELEGATION|Continuing toward |Heartbeat|/loop wakeup|Background process \S+ "
    r"|IMPORTANT: (Background process|\d+ background |Watch[ -]pattern))"
)
BATCH = re.compile(r"\[IMPORTANT: \d+ background processes completed")
# How a job's end is headed: alone or in the terminal's batch, and in a gateway's batch.
HEADINGS = (
    r"\[IMPORTANT: Background process (?P<job>\S+) (?P<how>.{1,80}) \(exit code (?P<code>[^,)]+)",
    r"- (?P<job>proc_\w+): exit_code=(?P<code>[^,]+), reason=(?P<how>\w+)",
)
BETWEEN_JOBS = re.compile(r"\n\n(?=\[IMPORTANT: Background process |- proc_\w+: exit_code=)")


def is_one(prompt: str) -> bool:
    return bool(OPENING.match(prompt))


def job_ends(prompt: str) -> Iterator[dict[str, Any]]:
    """The job ends that a prompt tells of. They have no time: the prompt waited for the turn."""
    if not is_one(prompt):
        return
    for part in BETWEEN_JOBS.split(prompt) if BATCH.match(prompt) else [prompt]:
        for heading in HEADINGS:
            if found := re.match(heading, part):
                yield {"job": found["job"], **_ending(found["how"], found["code"], part)}


def _ending(how: str, code: str, text: str) -> dict[str, Any]:
    if how.startswith(("terminated", "killed")):
        return {"cut_short": "interrupted"}
    if how.startswith(("marked lost", "lost")) or not re.fullmatch(r"-?\d+", code):
        return {}
    return {"exit_code": int(code), "output": text[-OUTPUT_KEPT:].removesuffix("]")}
