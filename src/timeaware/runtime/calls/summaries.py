"""Reads a check's result from the summary that it prints, for when its exit code is hidden."""

from __future__ import annotations

import re

from . import programs
from .steps import Step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.event import Outcome

MOST_CHARACTERS = 16_000
MOST_LINES = 40
LONGEST_LINE = 400
# A runner may go on to something that fails without a word, so its success must come this late.
NEAR_THE_END = 6

COLOUR = r"\x1b(?:\[[0-9;?]{0,40}[A-Za-z]|\(B)"
TASK_PREFIX = r"^\[[a-z][\w:-]{0,40}\] "  # mise's, when tasks run side by side
COUNTS = r"(?:, \d+ [a-z ]{1,20})*(?: in [\d.]+s.*| =+)?$"
# For each tool: how a line starts when it has failed, and when it has passed.
TOOLS = {
    "pytest": (
        rf"(?:=+ )?(?:\d+ [a-z]+, )*[1-9]\d* (?:failed|errors?){COUNTS}|(?:FAILED|ERROR) \S+\.py\b",
        rf"(?:=+ )?\d+ passed{COUNTS}",
    ),
    "unittest": (r"FAILED \((?:failures|errors|unexpected successes)=", r"OK(?: \(.*=\d+\))?$"),
    "go test": (r"FAIL(?:$|\t)|--- FAIL: ", r"ok +\t\S+\s+(?:[\d.]+s|\(cached\))"),
    "cargo": (
        r"test result: FAILED\.|error: (?:could not compile|(?:doc)?test failed|\d+ targets? fail)",
        r"test result: ok\.",
    ),
    "jest": (r"(?:Tests|Test Suites): +[1-9]\d* failed", r"Tests: .*\d passed, \d+ total"),
    "vitest": (
        r" *(?:Tests|Test Files) +[1-9]\d* failed| +Errors +[1-9]\d* error",
        r" *Tests +\d+ passed",
    ),
    "bun test": (r" *[1-9]\d* (?:fail|errors?)$", r" *0 fail$"),
    "tsc": (r"(?:\S.*[:-] )?error TS\d+: |Found [1-9]\d* errors? in ", r"Found 0 errors"),
    "eslint": (
        r"✖ \d+ problems? \([1-9]|ESLint found too many warnings",
        r"✖ \d+ problems? \(0 errors",
    ),
    "ruff": (
        r"Found \d+ errors?(?:\.$| \(\d+ fixed, [1-9])|\d+ files? would be reformatted",
        r"All checks passed!|\d+ files? (?:already formatted|reformatted|left unchanged)"
        r"|Found \d+ errors? \(\d+ fixed, 0 remaining",
    ),
    "mypy": (r"Found [1-9]\d* errors? in \d+ files? \(", r"Success: no issues found"),
}
RUNNER_FAILED = (
    r"g?make(?:\[\d+\])?: \*\*\* |npm (?:error|ERR!) |\W{0,3}ELIFECYCLE\b"
    r'|error Command failed with exit code|error: script ".*" exited with code'
    r"|error: [Rr]ecipe `.*` failed|(?:mise )?ERROR task failed"
)
GO_COMPLAINED = r"(?:vet: )?\S+\.go:\d+:\d+: "
CARGO_BUILT = r" +Finished .*target\(s\) in "
NEVER = r"(?!)"
# These print one summary, at the very end, so a filter cannot leave half of the story.
SUM_UP_ONCE = ("eslint", "mypy", "pytest", "ruff", "unittest")


def verdict(checks: list[Step], every: list[Step], output: str) -> Outcome:
    if _shows_other_text(every):
        return "unknown"
    lines = last_lines(output)
    if failure(checks, lines):
        return "failed"
    # One summary cannot speak for two runs of a tool.
    kinds = {_patterns(check) for check in checks}
    passed = all(_passed(check, every, lines) for check in checks)
    return "ok" if passed and len(kinds) == len(checks) else "unknown"


def last_lines(output: str) -> list[str]:
    text = re.sub(COLOUR, "", output[-MOST_CHARACTERS:]).rstrip()
    lines = text.splitlines()[-MOST_LINES:]
    return [re.sub(TASK_PREFIX, "", line[:LONGEST_LINE]).rstrip() for line in lines]


def failure(checks: list[Step], lines: list[str]) -> str:
    """The last line in which one of these says that it failed, if any does."""
    checks = [check for check in checks if check.weight >= programs.WORK]
    kinds = {_patterns(check) for check in checks}
    only_the_last = len(checks) == 1 and checks[0].program in SUM_UP_ONCE and not checks[0].looped
    for line in reversed(lines):
        for failed, passed in kinds:
            if re.match(failed, line):
                return line
            if only_the_last and checks[0].program != "eslint" and re.match(passed, line):
                return ""  # What came before was printed by the code under test.
    return ""


def _passed(check: Step, every: list[Step], lines: list[str]) -> bool:
    if check.looped:
        return False
    if check.program not in SUM_UP_ONCE:
        later = every[every.index(check) + 1 :]
        if any(step.piped and step.program not in ("cat", "tail", "tee") for step in later):
            return False  # `head` or `grep` may have dropped a failure.
    if _is_runner(check):
        lines = [line for line in lines if line][-NEAR_THE_END:]
    passed = _patterns(check)[1]
    return any(re.match(passed, line) for line in lines)


def _patterns(check: Step) -> tuple[str, str]:
    if _is_runner(check):
        failed, passed = zip(*TOOLS.values())
        return "|".join([RUNNER_FAILED, *failed]), "|".join(passed)
    if check.name in ("go build", "go vet"):
        return GO_COMPLAINED, NEVER
    if check.name in ("cargo build", "cargo check", "cargo clippy"):
        return TOOLS["cargo"][0], CARGO_BUILT
    return TOOLS.get(check.name) or TOOLS.get(check.program, (NEVER, NEVER))


def _is_runner(check: Step) -> bool:
    return check.program in programs.RUNNERS.split() and check.name not in TOOLS


def _shows_other_text(every: list[Step]) -> bool:
    """Whether a file is printed that this script did not write. It may hold an old summary."""
    written = {file for step in every for file in step.writes}
    written.update(word for step in every if step.program == "tee" for word in step.rest)
    for step, following in zip(every, [*every[1:], None]):
        feeds_work = following and following.piped and following.weight >= programs.WORK
        if _prints_a_file(step) and not feeds_work and written.isdisjoint(step.rest):
            return True
    return False


def _prints_a_file(step: Step) -> bool:
    if step.name in ("git show", "git grep", "gh run view"):
        return True
    in_place = step.program == "sed" and any(word.startswith("-i") for word in step.rest)
    reads = step.program in programs.FILTERS.split() and bool(step.rest) and not step.piped
    return reads and not in_place and "-q" not in step.rest
