"""Adds to a shell's call what its command shows: what it ran, and how it really ended."""

from __future__ import annotations

from ..base.values import digest
from ..core.event import Call
from . import endings, folders, identity, programs, shell, tasks
from .steps import Step, steps_of

ANSWERING_CODES = (1, 8)
MOST_LOOKED_INTO = 16  # steps, since the paths in each cost looks at the disk
SWITCHES = {"bisect", "checkout", "merge", "pull", "rebase", "switch", "-M", "--move"}


def describe(call: Call, command: str, given_folders: list[str], output: str | None) -> None:
    script = shell.parse(command)
    start = folders.start(given_folders)
    steps = steps_of(script, start)
    call.identity = digest(identity.of(script, steps, start or repr(given_folders)))
    exit_code = 0 if call.outcome == "ok" else call.exit_code
    if exit_code != 0 or not all(step.shows_that_it_ran for step in steps):
        from . import missing

        missing.drop_doubtful_names(steps, exit_code, output or "")
    call.label, call.folders = _label(steps), _folders(steps)
    call.may_switch_branch = any(map(_may_switch_branch, steps))
    tasks.describe(call, script, steps, start)
    _add_ending(call, script, steps, exit_code, output)


def _add_ending(
    call: Call, script: shell.Script, steps: list[Step], exit_code: int | None, output: str | None
) -> None:
    call.hides_exit_code = endings.outcome(script, steps, 0, None)[0] != "ok"
    if call.outcome == "running":
        _prepare_for_job_end(call, script, steps)
        output = None  # A running call's output is incomplete.
    elif call.outcome == "failed" or (call.outcome == "ok" and call.hides_exit_code):
        call.outcome, call.says_passed = endings.outcome(script, steps, exit_code, output)
    if call.reached_its_limit:
        call.outcome, call.says_passed = "timed-out", False
    elif call.outcome == "failed":
        call.failure = endings.fingerprint(steps, output or "")
    if call.outcome != "ok" and not call.says_passed and any(step.piped for step in steps):
        from . import filters

        call.may_be_cut_off = filters.may_cut_off(steps, output)


def _prepare_for_job_end(call: Call, script: shell.Script, steps: list[Step]) -> None:
    """Decides now what a job's exit code and summary will mean, since its command is not kept."""
    meanings = {endings.outcome(script, steps, code, None)[0] for code in ANSWERING_CODES}
    call.may_answer = meanings != {"failed"}
    if call.hides_exit_code and script.understood:
        from . import summaries

        call.judge = summaries.judge_of_job(endings.hidden_steps(steps), steps)


def describe_end(call: Call, output: str) -> None:
    """Reads a job's last output as each tool would. The core picks the job's own verdict."""
    from . import summaries

    call.verdicts = summaries.by_each_judge(output)
    if "failed" in (call.outcome, *call.verdicts.values()):
        any_tool = steps_of(shell.parse("npm test"))  # A runner may print any tool's summary.
        call.failure = endings.fingerprint(any_tool, output)


def _folders(steps: list[Step]) -> tuple[str, ...]:
    """Where the steps ran, and where the scripts and files of the real work are."""
    work = [step for step in steps if step.weight >= programs.WORK][:MOST_LOOKED_INTO]
    named = (folders.named_by(step.words, step.folder) for step in work)
    return tuple({step.folder for step in steps}.union(*named))


def _may_switch_branch(step: Step) -> bool:
    return step.program in ("git", "gh") and not SWITCHES.isdisjoint(step.arguments)


def _label(steps: list[Step]) -> str | None:
    """The first program as it was written, past any `cd`."""
    moves_on = (step for step in steps if step.program != "cd" or step is steps[-1])
    return next((step.written or None for step in moves_on), None)
