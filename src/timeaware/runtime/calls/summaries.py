"""Reads a tool's own closing summary, for when its exit code is hidden.

A summary may show that the tool failed, or that it ran to its end. Silence shows nothing.
A *judge* is the tool whose words count for a step: a key of `TOOLS`, or a runner such as npm.
"""

from __future__ import annotations

import re

from . import filters, programs
from .programs import RUNNERS
from .steps import Step
from .tool_words import (
    ALWAYS_ANNOUNCE_FAILURE,
    ANY_FAILURE,
    ANY_PASS,
    EXIT_CODE_WAIVED,
    LAST_WORD_COUNTS,
    NEVER,
    OTHER_NAMES,
    PASS_IN_PARTS,
    STOPPED_EARLY,
    TOOLS,
    TRAILER,
    Words,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.event import Verdict

MOST_CHARACTERS = 16_000
MOST_LINES = 40
LONGEST_LINE = 400

COLOUR = r"\x1b(?:\[[0-9;?]{0,40}[A-Za-z]|\(B)"
# mise's prefix for tasks that run side by side. Prettier's `[warn]` is part of its verdict.
TASK_PREFIX = r"^\[(?!warn\])[a-z][\w:-]{0,40}\] "
COVERAGE_ROW = r"(?m)^[^|\n]*(?:\| +[\d.]+ ){4}\|.*\n"  # Many such rows may follow a summary.


def verdict(hidden: list[Step], steps: list[Step], output: str) -> Verdict:
    """What the output says of the `hidden` steps of a script."""
    if filters.shows_other_text(steps):
        return ""
    lines = last_lines(output)
    if len(hidden) == 1 and (code := _echoed_exit_code(hidden[0], steps, lines)) is not None:
        is_check = hidden[0].weight >= programs.CHECK  # Another program's code may be an answer.
        return "passed" if code == 0 else "failed" if is_check else ""
    echoed = {" ".join(step.rest) for step in steps if step.program == "echo"}
    lines = [line for line in lines if line not in echoed]
    if failure([step for step in hidden if not _is_ignored(step, hidden, steps)], lines):
        return "failed"
    judges = {_judge(step) for step in hidden if _can_show_a_pass(step, steps)}
    is_each_judged = len(judges) == len(hidden)  # One summary cannot speak for two runs of a tool.
    return "passed" if is_each_judged and all(_passed(judge, lines) for judge in judges) else ""


def judge_of_job(hidden: list[Step], steps: list[Step]) -> str:
    """Chooses a job's judge at its start, as the command is not kept. Empty if none applies."""
    if len(hidden) != 1 or filters.shows_other_text(steps) or _is_ignored(hidden[0], hidden, steps):
        return ""
    return _judge(hidden[0]) if _can_show_a_pass(hidden[0], steps) else ""


def by_each_judge(output: str) -> dict[str, Verdict]:
    """Every judge's verdict on a job's output, since the adapter does not know the command."""
    lines = last_lines(output)
    return {
        judge: "failed" if _failure(judge, lines) else "passed" if _passed(judge, lines) else ""
        for judge in (*TOOLS, *sorted(RUNNERS))
    }


def last_lines(output: str) -> list[str]:
    text = _without(COLOUR, "\x1b", output[-MOST_CHARACTERS:]).rstrip()
    lines = _without(COVERAGE_ROW, "|", text).splitlines()[-MOST_LINES:]
    if "] " in text:
        lines = [_without(TASK_PREFIX, "] ", line[:LONGEST_LINE]) for line in lines]
    return [line[:LONGEST_LINE].rstrip() for line in lines]


def _without(pattern: str, mark: str, text: str) -> str:
    """Every match of `pattern` holds `mark`. Testing for that spares most hooks a compile."""
    return re.sub(pattern, "", text) if mark in text else text


def failure(steps: list[Step], lines: list[str]) -> str:
    """The line in which one of these steps says that it failed, if there is one."""
    judges = dict.fromkeys(map(_judge, reversed(steps)))
    return next(filter(None, (_failure(judge, lines) for judge in judges if judge)), "")


def _failure(judge: str, lines: list[str]) -> str:
    failed, passed = TOOLS.get(judge, (NEVER, NEVER))
    place = _last(failed, lines)
    if judge in RUNNERS and judge not in ALWAYS_ANNOUNCE_FAILURE:
        if any(line.startswith(("> ", "$ ")) and _waives(line) for line in lines):
            return ""  # The runner's banner shows a script such as `jest || true`.
        if place < 0 and _closes(inner := _last(ANY_FAILURE, lines), lines):
            place = inner
    # What precedes a closing word of success was printed by the code under test, or was retried.
    is_overruled = judge in LAST_WORD_COUNTS and _last(passed, lines) > place
    return "" if place < 0 or is_overruled else lines[place]


def _passed(judge: str, lines: list[str]) -> bool:
    failed, passed = TOOLS.get(judge, (NEVER, NEVER))
    if _has_no_summary(judge):
        failed, passed = ANY_FAILURE, ANY_PASS
    place = _last(passed, lines)
    if place < 0 or _last(STOPPED_EARLY, lines) >= 0 or _last(failed, lines) >= 0:
        return False
    return _closes(place, lines) or not _may_go_on(judge)


def _last(words: Words, lines: list[str]) -> int:
    """The index of the line where the last match of any of the words ends, or -1."""
    text = "\n".join(lines)
    patterns = [f"(?m)^(?:{pattern})" for mark, pattern in words.items() if mark in text]
    ends = [found.end() for pattern in patterns for found in re.finditer(pattern, text)]
    return text.count("\n", 0, max(ends)) if ends else -1


def _closes(place: int, lines: list[str]) -> bool:
    """Whether no later program has printed anything after that line."""
    return place >= 0 and all(re.match(TRAILER, line) for line in lines[place + 1 :])


def _has_no_summary(judge: str) -> bool:
    """A runner such as make ends with the summary of whatever it ran last."""
    return judge in RUNNERS and (judge not in TOOLS or TOOLS[judge][1] == NEVER)


def _may_go_on(judge: str) -> bool:
    """Whether the tool may go on after a word of success, to another part that fails."""
    return judge in PASS_IN_PARTS or _has_no_summary(judge)


def _can_show_a_pass(step: Step, steps: list[Step]) -> bool:
    return not step.looped and (filters.keep_the_end(steps) or not _may_go_on(_judge(step)))


def _is_ignored(step: Step, hidden: list[Step], steps: list[Step]) -> bool:
    """Whether the step's failure does not matter, as in `make clean || true; make`."""
    has_equal_in_sight = any(other.weight >= step.weight for other in steps if other not in hidden)
    return has_equal_in_sight or _waives(" ".join(step.rest))


def _waives(command: str) -> bool:
    return "||" in command or ("-exit-" in command and bool(re.search(EXIT_CODE_WAIVED, command)))


def _echoed_exit_code(step: Step, steps: list[Step], lines: list[str]) -> int | None:
    """The step's exit code if the script printed it, as in `make; echo "Exit: $?"`."""
    following = steps[steps.index(step) + 1 :]
    if len(following) != 1 or following[0].program != "echo" or step.background or not lines:
        return None
    before, mark, after = " ".join(following[0].rest).partition("$?")
    found = mark and re.fullmatch(rf"{re.escape(before)}(\d{{1,3}}){re.escape(after)}", lines[-1])
    return int(found[1]) if found else None


def _judge(step: Step) -> str:
    """The step's judge, which is empty for a program whose words are not known."""
    names = (OTHER_NAMES.get(name, name) for name in (step.name, step.program))
    return next((name for name in names if name in TOOLS or name in RUNNERS), "")
