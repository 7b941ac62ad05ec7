"""What the filters in a script may have done to a tool's run, and to its output."""

from __future__ import annotations

from . import programs
from .steps import Step

KEEP_THE_END = ("cat", "tail", "tee", "Out-String", "Tee-Object")
READ_TO_THE_END = (*KEEP_THE_END, "cut", "jq", "nl", "sort", "tr", "uniq", "wc")
GREPS = ("egrep", "fgrep", "grep", "rg")
BLANK_LINES = 3  # at the ends of an output, which `head` counts and an agent strips
LONGEST_WHOLE_OUTPUT = 8000  # An agent may pass on only a part of an output with more characters.


def may_cut_off(steps: list[Step], output: str | None) -> bool:
    """Whether a reader may have closed its pipe early, which ends the work that writes to it."""
    is_fed_by_work = False
    for step in steps:
        if step.piped and is_fed_by_work and not _read_to_the_end(step, steps, output):
            return True
        is_fed_by_work = step.weight >= programs.WORK or (step.piped and is_fed_by_work)
    return False


def keep_the_end(steps: list[Step]) -> bool:
    """Whether the last lines in sight are the last that the work printed."""
    readers = (step for step in steps if step.piped or _prints_a_file(step))
    return all(step.program in KEEP_THE_END or "-Last" in step.rest for step in readers)


def shows_other_text(steps: list[Step]) -> bool:
    """Whether a file is printed that this script did not write. It may hold an old summary."""
    written = {file for step in steps for file in step.writes}
    written.update(word for step in steps if step.program == "tee" for word in step.rest)
    for step, following in zip(steps, [*steps[1:], None]):
        feeds_work = following and following.piped and following.weight >= programs.WORK
        if _prints_a_file(step) and not feeds_work and written.isdisjoint(step.rest):
            return True
    return False


def _prints_a_file(step: Step) -> bool:
    if step.name in ("git show", "git grep", "gh run view"):
        return True
    in_place = step.program == "sed" and any(word.startswith("-i") for word in step.rest)
    reads = step.program in programs.FILTERS and bool(step.rest) and not step.piped
    return reads and not in_place and "-q" not in step.rest


def _read_to_the_end(reader: Step, steps: list[Step], output: str | None) -> bool:
    options = [word for word in reader.rest if word.startswith("-")]
    if reader.program in GREPS:  # With -l, -m or -q, grep stops at a match.
        return not any(word.startswith("--") or set(word) & set("lmq") for word in options)
    if reader.program == "head":
        is_in_sight = reader is steps[-1] and not (reader.writes or reader.captured)
        return is_in_sight and output is not None and _had_room(reader, output)
    return reader.program in READ_TO_THE_END or "-Last" in options


def _had_room(head: Step, output: str) -> bool:
    """Whether `head` printed fewer lines than it was asked for."""
    if any(word.startswith(("-c", "--bytes")) for word in head.rest):
        return False
    numbers = (word.removeprefix("--lines=").lstrip("-n") for word in head.rest)
    most = next((int(word[:9]) for word in numbers if word.isdecimal()), 10)
    return len(output) < LONGEST_WHOLE_OUTPUT and len(output.splitlines()) + BLANK_LINES < most
