"""Adds to a shell's call what its command shows: what it ran, and how it really ended."""

from __future__ import annotations

from ..base.values import digest
from ..core.event import Call
from . import endings, folders, identity, shell, steps, tasks
from .steps import Step

ANSWERING_CODES = (1, 8)
SWITCHES = ("bisect", "checkout", "merge", "pull", "rebase", "switch", "-M", "--move")


def describe(call: Call, command: str, given_folders: list[str], output: str | None) -> None:
    script = shell.parse(command)
    start = folders.start(given_folders)
    every = steps.of(script, start)
    call.identity = digest(identity.of(script, every, start or repr(given_folders)))
    exit_code = 0 if call.outcome == "ok" else call.exit_code
    if exit_code != 0 or not all(step.shows_that_it_ran for step in every):
        from . import missing

        missing.unname(every, exit_code, output or "")
    call.label = _label(every)
    call.may_switch_branch = any(map(_may_switch_branch, every))
    if task := tasks.find(script, every, call.duration):
        call.task, call.is_memorable = task.name, task.memorable
        call.is_mostly_quick = task.mostly_quick
        call.form = digest(task.form) if task.form else ""
        call.folder = (task.folder or start) if task.memorable else ""
        call.limit, call.sleep, call.only_waits = task.limit, task.sleep, task.only_waits
    if call.outcome == "running":
        # The command is not kept, so what its exit code will mean is worked out now.
        call.hides_exit_code = endings.outcome(script, every, 0, None) != "ok"
        meanings = {endings.outcome(script, every, code, None) for code in ANSWERING_CODES}
        call.may_answer = meanings != {"failed"}
    elif call.outcome in ("ok", "failed"):
        call.outcome = endings.outcome(script, every, exit_code, output)
    if call.reached_its_limit:
        call.outcome = "timed-out"
    elif call.outcome == "failed":
        call.failure = endings.fingerprint(every, output or "")


def describe_end(call: Call, output: str) -> None:
    """For a job, whose command is not kept. It is read as a runner, which may show any summary.

    Unlike make, npm need not say that it failed, so the lack of a complaint proves nothing.
    """
    script = shell.parse("npm test | tail")
    every = steps.of(script)
    call.summary = endings.outcome(script, every, 0, output)
    if "failed" in (call.outcome, call.summary):
        call.failure = endings.fingerprint(every, output)


def _may_switch_branch(step: Step) -> bool:
    return step.program in ("git", "gh") and any(word in step.arguments for word in SWITCHES)


def _label(every: list[Step]) -> str | None:
    """The first program as it was written, past any `cd`."""
    moves_on = (step for step in every if step.program != "cd" or step is every[-1])
    return next((step.written or None for step in moves_on), None)
