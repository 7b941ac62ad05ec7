"""Judges how a shell command ended, which its exit code alone does not say."""

from __future__ import annotations

from ..base.values import digest, word_set
from . import programs
from .shell import Script
from .steps import Step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.event import Outcome

LINE_HASH = 4
CANNOT_FAIL = word_set(": date echo export for printf pwd set sleep true unset")


def outcome(
    script: Script, steps: list[Step], exit_code: int | None, output: str | None
) -> tuple[Outcome, bool]:
    """The outcome, and whether a summary says that a run with a hidden status has passed.

    An `exit_code` of None stands for a failure that came with no code.
    """
    if not steps or not script.understood:
        return _by_exit_code(script, exit_code), False
    if exit_code != 0:
        from . import answers

        return answers.meaning(steps, exit_code, output or ""), False
    if _leaves_running(steps):
        return "running", False
    hidden = hidden_steps(steps)
    if not hidden:
        sets_status = any(step.program == "trap" and "exit" in str(step.rest) for step in steps)
        return "unknown" if sets_status else "ok", False
    if not output or all(step.weight < programs.WORK for step in hidden):
        return "unknown", False  # There is no summary to read.
    from . import summaries

    verdict = summaries.verdict(hidden, steps, output)
    return "failed" if verdict == "failed" else "unknown", verdict == "passed"


def hidden_steps(steps: list[Step]) -> list[Step]:
    """The steps whose failure the exit code would hide. Chores beside real work are left out."""
    is_waited_for = any(step.program == "wait" for step in steps)
    ended = [step for step in steps if is_waited_for or not step.background]
    work = [step for step in ended if step.weight >= programs.WORK]
    fallible = work or [step for step in ended if step.program not in CANNOT_FAIL]
    return [step for step in fallible if step.hidden or step.background]


def fingerprint(steps: list[Step], output: str) -> str:
    """Hashes a failure: its summary and each last line, or the whole output if it has no summary.

    A hash for each line lets `repeat` match two outputs that a filter has cut differently.
    """
    from . import summaries
    from .noise import without_noise

    lines = summaries.last_lines(output)
    summary = summaries.failure(steps, lines)
    if not summary:
        return digest(without_noise(output))
    # A rule of `=` is as long as the duration beside it leaves room for.
    kept = "\n".join(filter(None, (line.strip("= ") for line in [summary, *lines])))
    return " ".join(digest(line)[:LINE_HASH] for line in without_noise(kept).split("\n"))


def _by_exit_code(script: Script, exit_code: int | None) -> Outcome:
    """The outcome of a script that could not be parsed."""
    if exit_code != 0:
        return "failed"
    return "unknown" if any(mark in script.text.strip() for mark in "|;&\n") else "ok"


def _leaves_running(steps: list[Step]) -> bool:
    """Whether the script ends with `job &`, perhaps followed by `echo $!` or `disown`."""
    for step in reversed(steps):
        if step.background or step.program not in ("echo", "disown"):
            return step.background
    return False
