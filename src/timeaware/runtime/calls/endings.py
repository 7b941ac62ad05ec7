"""Judges how a shell command ended, which its exit code alone does not say."""

from __future__ import annotations

from . import programs
from .shell import Script
from .steps import Step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.event import Outcome

LAST_LINES = 10


def outcome(script: Script, every: list[Step], exit_code: int | None, output: str) -> Outcome:
    """An `exit_code` of None stands for a failure that came with no code."""
    if not every or not script.understood:
        return _by_exit_code(script, exit_code)
    if exit_code != 0:
        from . import answers

        if (meaning := answers.meaning(every, exit_code, output)) != "ok":
            return meaning
    if _leaves_running(every):
        return "running"
    hidden = [step for step in every if step.hidden and step.weight >= programs.WORK]
    if all(step.program != "wait" for step in every):  # A job left to run has no result yet.
        hidden = [step for step in hidden if not step.background]
    if not hidden:
        return "ok"
    from . import summaries

    return summaries.verdict(hidden, every, output)


def fingerprint(every: list[Step], output: str) -> str:
    """Equal for two failures that are the same. It holds output, so keep only a hash of it."""
    from . import summaries
    from .noise import without_noise

    lines = summaries.last_lines(output)
    summary = summaries.failure(every, lines)
    if not summary:
        return without_noise(output)
    kept = lines[-LAST_LINES:]
    if summary not in kept:
        kept.append(summary)
    # Sorted, since errors that go around a pipe overtake what goes through it. And a rule of `=`
    # is as long as the duration beside it leaves room for.
    return "\n".join(sorted(without_noise(line.strip("= ")) for line in kept))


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
