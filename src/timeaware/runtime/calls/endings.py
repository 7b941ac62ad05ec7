"""Judges how a shell command ended, which its exit code alone does not say."""

from __future__ import annotations

from ..base.values import digest
from . import programs
from .shell import Script
from .steps import Step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.event import Outcome

LINE_HASH = 4


def outcome(
    script: Script, every: list[Step], exit_code: int | None, output: str | None
) -> Outcome:
    """An `exit_code` of None stands for a failure that came with no code.

    An `output` of None is not known, which is not the same as silence.
    """
    if not every or not script.understood:
        return _by_exit_code(script, exit_code)
    if exit_code != 0:
        from . import answers

        if (meaning := answers.meaning(every, exit_code, output or "")) != "ok":
            return meaning
    if _leaves_running(every):
        return "running"
    hidden = [step for step in every if step.hidden and step.weight >= programs.WORK]
    if all(step.program != "wait" for step in every):  # A job left to run has no result yet.
        hidden = [step for step in hidden if not step.background]
    if not hidden:
        return "ok"
    from . import summaries

    return "unknown" if output is None else summaries.verdict(hidden, every, output)


def fingerprint(every: list[Step], output: str) -> str:
    """One hash of how it failed, or else a short one of its summary and each of its last lines.

    That lets `repeat` match two outputs of which a filter has left more in one.
    """
    from . import summaries
    from .noise import without_noise

    lines = summaries.last_lines(output)
    summary = summaries.failure(every, lines)
    if not summary:
        return digest(without_noise(output))
    # A rule of `=` is as long as the duration beside it leaves room for.
    kept = [without_noise(line.strip("= ")) for line in [summary, *lines] if line.strip("= ")]
    return " ".join(digest(line)[:LINE_HASH] for line in kept)


def _by_exit_code(script: Script, exit_code: int | None) -> Outcome:
    """For a script that could not be followed."""
    if exit_code != 0:
        return "failed"
    return "unknown" if any(mark in script.text.strip() for mark in "|;&\n") else "ok"


def _leaves_running(every: list[Step]) -> bool:
    """`job &`, also with an `echo $!` or a `disown` after it."""
    for step in reversed(every):
        if step.background or step.program not in ("echo", "disown"):
            return step.background
    return False
