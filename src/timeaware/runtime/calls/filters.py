"""Says how much of a check's output gets past the pipes, files and filters after it."""

from __future__ import annotations

from . import programs
from .steps import Step

EVERY_LINE = float("inf")
BLANK_LINES = 3  # at the ends of an output, which `head` counts and an agent strips
# `go test` says FAIL for each package that fails, and these only for one that does not.
GO_HAS_NOTHING_WRONG = ("^ok", "no test files")


def last_lines_shown(check: Step, every: list[Step], length: int) -> float:
    """How many of its last lines reach an output of `length` lines. 0 if any may be missing."""
    if check.captured:
        return 0
    pipeline = _pipeline_from(check, every)
    files = {file for step in pipeline for file in step.writes}
    if pipeline[-1].program == "tee" and pipeline[-1].writes:
        files.update(pipeline[-1].rest)
    later = every[every.index(pipeline[-1]) + 1 :]
    readers = (step for step in later if prints_a_file(step) and not files.isdisjoint(step.rest))
    read_back = (_let_through(_pipeline_from(step, every), length) for step in readers)
    piped = [step for step in pipeline[1:] if not _drops_only_passes(step, check)]
    return min(_let_through(piped, length), max(read_back, default=EVERY_LINE))


def prints_a_file(step: Step) -> bool:
    if step.name in ("git show", "git grep", "gh run view"):
        return True
    in_place = step.program == "sed" and any(word.startswith("-i") for word in step.rest)
    reads = step.program in programs.FILTERS.split() and bool(step.rest) and not step.piped
    return reads and not in_place and "-q" not in step.rest


def _pipeline_from(first: Step, every: list[Step]) -> list[Step]:
    pipeline = [first]
    for step in every[every.index(first) + 1 :]:
        if not step.piped:
            break
        pipeline.append(step)
    return pipeline


def _let_through(filters: list[Step], length: int) -> float:
    shown = EVERY_LINE
    for step in filters:
        words = (word.removeprefix("--lines=").lstrip("-n") for word in step.rest)
        most = next((int(word[:9]) for word in words if word.isdecimal()), 10)
        is_by_line = not any(word.startswith(("-c", "--bytes")) for word in step.rest)
        has_room = is_by_line and (length + BLANK_LINES < most or length <= most / 2)
        if step.program == "tail" or (step.program == "Select-Object" and "-Last" in step.rest):
            shown = min(shown, most if is_by_line else 1)
        elif step.program not in ("cat", "tee") and not (step.program == "head" and has_room):
            return 0
    return shown


def _drops_only_passes(step: Step, check: Step) -> bool:
    """As in `go test ./... | grep -v '^ok'`."""
    if check.name != "go test" or step.program != "grep" or len(step.rest) != 2:
        return False
    options, pattern = step.rest
    dropped = pattern.replace("\\|", "|").split("|")
    return options in ("-v", "-vE", "-Ev") and all(each in GO_HAS_NOTHING_WRONG for each in dropped)
