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
    call.label, call.folders = _label(every), tuple({step.folder for step in every})
    call.may_switch_branch = any(map(_may_switch_branch, every))
    if task := tasks.find(script, every, call.duration):
        call.task, call.is_memorable = task.name, task.memorable
        call.is_mostly_quick = task.mostly_quick
        call.form = digest(task.form) if task.form else ""
        call.folder = (task.folder or start) if task.memorable else ""
        call.limit, call.sleep, call.only_waits = task.limit, task.sleep, task.only_waits
    _add_ending(call, script, every, exit_code, output)


def _add_ending(
    call: Call, script: shell.Script, every: list[Step], exit_code: int | None, output: str | None
) -> None:
    call.hides_exit_code = endings.outcome(script, every, 0, None)[0] != "ok"
    if call.outcome == "running":
        _prepare_for_job_end(call, script, every)
        output = None  # It is not all there yet.
    elif call.outcome in ("ok", "failed"):
        call.outcome, call.says_passed = endings.outcome(script, every, exit_code, output)
    if call.reached_its_limit:
        call.outcome, call.says_passed = "timed-out", False
    elif call.outcome == "failed":
        call.failure = endings.fingerprint(every, output or "")
    if call.outcome != "ok" and not call.says_passed and any(step.piped for step in every):
        from . import filters

        call.may_be_cut_off = filters.may_cut_off(every, output)


def _prepare_for_job_end(call: Call, script: shell.Script, every: list[Step]) -> None:
    """The command is not kept, so what its exit code and its summary will mean is settled now."""
    meanings = {endings.outcome(script, every, code, None)[0] for code in ANSWERING_CODES}
    call.may_answer = meanings != {"failed"}
    if call.hides_exit_code and script.understood:
        from . import summaries

        call.judge = summaries.judge_of_job(endings.hidden_steps(every), every)


def describe_end(call: Call, output: str) -> None:
    """For a job, whose command is not kept. The core knows which tool's verdict counts."""
    from . import summaries

    call.verdicts = summaries.by_each_judge(output)
    if "failed" in (call.outcome, *call.verdicts.values()):
        any_tool = steps.of(shell.parse("npm test"))  # A runner may show the summary of any.
        call.failure = endings.fingerprint(any_tool, output)


def _may_switch_branch(step: Step) -> bool:
    return step.program in ("git", "gh") and any(word in step.arguments for word in SWITCHES)


def _label(every: list[Step]) -> str | None:
    """The first program as it was written, past any `cd`."""
    moves_on = (step for step in every if step.program != "cd" or step is every[-1])
    return next((step.written or None for step in moves_on), None)
