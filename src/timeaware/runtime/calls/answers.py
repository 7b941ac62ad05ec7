"""Tells an exit code that answers a question, such as grep's 1, from one that is a failure."""

from __future__ import annotations

from ..base.values import word_set
from . import programs
from .steps import Step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.event import Outcome

ANSWER_WITH_1 = word_set("[ [[ ag cmp command diff egrep fgrep grep pgrep rg test type which")
# Each exits with 1 for "no" or "they differ" when given one of these options.
ANSWER_WHEN_ASKED = {
    "git diff": ("--quiet", "--exit-code", "--no-index"),
    "git merge-base": ("--is-ancestor",),
    "git rev-parse": ("--quiet", "-q"),
    "jq": ("--exit-status", "-e"),
}
CHECKS_PENDING = 8
PIPE_CLOSED = 141
MOST_CHARACTERS = 16_000


def meaning(steps: list[Step], exit_code: int | None, output: str) -> Outcome:
    """The outcome of a non-zero exit code, given each step that it may have come from.

    An answer is no failure, but neither is it a success, so its outcome is unknown.
    """
    sources = [step for step in steps if not step.hidden] or steps[-1:]
    if exit_code is None:
        may_answer = any(_answers(step, 1) or _answers(step, CHECKS_PENDING) for step in sources)
        return _in_doubt(steps, output) if may_answer else "failed"
    if exit_code == PIPE_CLOSED and any(step.piped for step in sources):
        return _in_doubt(steps, output)
    others = [step for step in sources if not _answers(step, exit_code)]
    if len(others) == len(sources) or any(_complained(step, output) for step in others):
        return "failed"
    return _in_doubt(steps, output)


def _answers(step: Step, exit_code: int) -> bool:
    if step.name == "gh pr checks":
        return exit_code == CHECKS_PENDING
    asked = any(option in step.rest for option in ANSWER_WHEN_ASKED.get(step.name, ()))
    always = step.program in ANSWER_WITH_1 or step.name == "git grep"
    return exit_code == 1 and (asked or always)


def _complained(step: Step, output: str) -> bool:
    """Whether a light step printed an error, such as `cat: x: No such file` or `(eval):cd:1:`."""
    end = "\n" + output[-MOST_CHARACTERS:]
    marks = (f"\n{step.program}: ", f": {step.program}: ", f":{step.program}:")
    return step.weight < programs.WORK and any(mark in end for mark in marks)


def _in_doubt(steps: list[Step], output: str) -> Outcome:
    work = [step for step in steps if step.weight >= programs.WORK]
    if not work:
        return "unknown"
    from . import summaries

    return "failed" if summaries.verdict(work, steps, output) == "failed" else "unknown"
