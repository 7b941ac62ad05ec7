"""Reads a check's result from the summary that it prints, for when its exit code is hidden."""

from __future__ import annotations

import re

from . import filters, programs
from .steps import Step
from .tool_words import (
    ALWAYS_FATAL,
    ANNOUNCE_FAILURE,
    CARGO_BUILT,
    GO_COMPLAINED,
    MAY_GO_ON,
    NEVER,
    OTHER_NAMES,
    RUNNER_FAILED,
    SAYS_NOTHING,
    SILENT_WHEN_CONTENT,
    SOUNDS_WRONG,
    SUM_UP_ONCE,
    TOOLS,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.event import Outcome

MOST_CHARACTERS = 16_000
MOST_LINES = 40
LONGEST_LINE = 400
# A runner may go on to something that fails without a word, so its success must come this late.
NEAR_THE_END = 6
FEWEST_LAST_LINES = 3  # that hold a runner's word of failure
LINES_BELOW_COVERAGE = 8  # The verdict on coverage comes above the summary of the tests.

COLOUR = r"\x1b(?:\[[0-9;?]{0,40}[A-Za-z]|\(B)"
TASK_PREFIX = r"^\[[a-z][\w:-]{0,40}\] "  # mise's, when tasks run side by side
COVERAGE_ROW = r"(?m)^[^|\n]*(?:\| +[\d.]+ ){4}\|.*\n"  # Many may follow a summary.


def verdict(checks: list[Step], every: list[Step], output: str) -> Outcome:
    if _shows_other_text(every):
        return "unknown"
    lines = last_lines(output)
    if failure(checks, lines):
        return "failed"
    if len(checks) == 1 and (code := _echoed_exit_code(checks[0], every, lines)) is not None:
        is_check = checks[0].weight >= programs.CHECK  # Another program's code may be an answer.
        return "ok" if code == 0 else "failed" if is_check else "unknown"
    # Of a long output, an agent may have passed on only a part.
    length = output.strip("\n").count("\n") + 1 if len(output) < MOST_CHARACTERS / 2 else 10**9
    unsure = [check for check in checks if not _was_silent(check, every, lines, length)]
    # One summary cannot speak for two runs of a tool.
    kinds = {_patterns(check) for check in unsure}
    passed = all(_passed(check, every, lines, length) for check in unsure)
    return "ok" if passed and len(kinds) == len(unsure) else "unknown"


def last_lines(output: str) -> list[str]:
    text = re.sub(COLOUR, "", output[-MOST_CHARACTERS:]).rstrip()
    lines = re.sub(COVERAGE_ROW, "", text).splitlines()[-MOST_LINES:]
    return [re.sub(TASK_PREFIX, "", line[:LONGEST_LINE]).rstrip() for line in lines]


def failure(checks: list[Step], lines: list[str]) -> str:
    """The last line in which one of these says that it failed, if any does."""
    checks = [check for check in checks if check.weight >= programs.WORK]
    kinds = {_patterns(check) for check in checks}
    only_the_last = len(checks) == 1 and checks[0].program in SUM_UP_ONCE and not checks[0].looped
    for line in lines if checks else ():
        if line.startswith(ALWAYS_FATAL):
            return line
    for line in reversed(lines):
        for failed, passed in kinds:
            if re.match(failed, line):
                return line
            if only_the_last and checks[0].program != "eslint" and re.match(passed, line):
                return ""  # What came before was printed by the code under test.
    return ""


def _passed(check: Step, every: list[Step], lines: list[str], length: int) -> bool:
    if check.looped:
        return False
    shown = filters.last_lines_shown(check, every, length)
    if not shown and check.program not in SUM_UP_ONCE:
        return False  # `head` or `grep` may have dropped a failure.
    if shown < LINES_BELOW_COVERAGE and any(word.startswith("--cov") for word in check.rest):
        return False
    needed = length + 1 if check.program in MAY_GO_ON else FEWEST_LAST_LINES
    if min(shown, MOST_LINES) >= needed and _would_announce_failure(check, every, lines):
        return True
    if _is_runner(check):
        filled = [place for place, line in enumerate(lines) if line]
        lines = lines[filled[-NEAR_THE_END - 1] + 1 :] if len(filled) > NEAR_THE_END else lines
    if _is_runner(check) or check.program == "biome":  # Its warnings may count as errors.
        lines = lines[-1:] if any(re.match(TOOLS["biome"][1], line) for line in lines) else lines
    return bool(re.search(f"(?m)^(?:{_patterns(check)[1]})", "\n".join(lines)))


def _errors_are_seen(check: Step) -> bool:
    """Not where they go to a file, or where `timeout` may have killed it without a word."""
    return set(check.writes) <= {"&1"} and check.limit is None and not check.background


def _would_announce_failure(check: Step, every: list[Step], lines: list[str]) -> bool:
    announces = re.fullmatch(ANNOUNCE_FAILURE, check.name)
    is_hushed = any(word in ("--silent", "--quiet", "-q") for word in check.rest)
    is_last = all(
        step.piped or step.program in ("echo", "true") for step in every[every.index(check) + 1 :]
    )
    if not (announces and is_last and _errors_are_seen(check)) or is_hushed:
        return False
    is_cut_off = check.program == "cargo" and not any(lines)  # It always says something.
    return not is_cut_off and not any(re.match(SOUNDS_WRONG, line) for line in lines)


def _was_silent(check: Step, every: list[Step], lines: list[str], length: int) -> bool:
    """A tool that passes in silence, where every line is known to be something else's."""
    banners = [line[2:] for line in lines if line.startswith(("$ ", "> "))]
    ran = f"{banners[-1] if _is_runner(check) and banners else check.name} "
    is_such_a_tool = any(ran.startswith(f"{name} ") for name in SILENT_WHEN_CONTENT.split(", "))
    if not is_such_a_tool or any(mark in ran for mark in "&|;>") or length > MOST_LINES:
        return False
    if not (_errors_are_seen(check) and filters.last_lines_shown(check, every, length)):
        return False
    echoed = {" ".join(step.rest) for step in every if step.program == "echo"}
    others = [_patterns(step)[1] for step in every if step.weight >= programs.CHECK]
    explained = "|".join([SAYS_NOTHING, *others])
    return all(not line or line in echoed or re.match(explained, line) for line in lines)


def _echoed_exit_code(check: Step, every: list[Step], lines: list[str]) -> int | None:
    """As in `make; echo "Exit: $?"`."""
    following = every[every.index(check) + 1 :]
    if len(following) != 1 or following[0].program != "echo" or check.background or not lines:
        return None
    before, mark, after = " ".join(following[0].rest).partition("$?")
    found = mark and re.fullmatch(rf"{re.escape(before)}(\d{{1,3}}){re.escape(after)}", lines[-1])
    return int(found[1]) if found else None


def _patterns(check: Step) -> tuple[str, str]:
    if _is_runner(check):
        failed, passed = zip(*TOOLS.values())
        return "|".join([RUNNER_FAILED, *failed]), "|".join(passed)
    if check.name in ("go build", "go vet"):
        return GO_COMPLAINED, NEVER
    if check.name in ("cargo build", "cargo check", "cargo clippy"):
        return TOOLS["cargo"][0], CARGO_BUILT
    return TOOLS.get(check.name) or TOOLS.get(
        OTHER_NAMES.get(check.program, check.program), (NEVER, NEVER)
    )


def _is_runner(check: Step) -> bool:
    return check.program in programs.RUNNERS.split() and check.name not in TOOLS


def _shows_other_text(every: list[Step]) -> bool:
    """Whether a file is printed that this script did not write. It may hold an old summary."""
    written = {file for step in every for file in step.writes}
    written.update(word for step in every if step.program == "tee" for word in step.rest)
    for step, following in zip(every, [*every[1:], None]):
        feeds_work = following and following.piped and following.weight >= programs.WORK
        if filters.prints_a_file(step) and not feeds_work and written.isdisjoint(step.rest):
            return True
    return False
