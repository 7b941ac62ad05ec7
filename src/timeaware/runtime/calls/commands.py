"""Adds to a shell's call what its command shows: what it ran, and how it really ended."""

from __future__ import annotations

import os

from ..base.values import digest
from ..core.event import Call
from . import endings, identity, shell, steps, tasks
from .steps import Step

ANSWERING_CODES = (1, 8)


def describe(call: Call, command: str, folders: list[str], output: str) -> None:
    script = shell.parse(command)
    every = steps.of(script)
    call.identity = digest(identity.of(script), folders)
    exit_code = 0 if call.outcome == "ok" else call.exit_code
    if exit_code != 0 or any(step.hidden for step in every):
        from . import missing

        missing.unname(every, exit_code, output)
    call.label = _label(every)
    if task := tasks.find(script, every):
        call.task, call.is_memorable = task.name, task.memorable
        call.variant = digest(task.variant) if task.variant else ""
    if call.is_memorable:
        call.folder = _last_whole_path([*folders, *_entered(script)])
    if call.outcome == "running":
        # The command is not kept, so what its exit code will mean is worked out now.
        call.hides_exit_code = endings.outcome(script, every, 0, "") != "ok"
        meanings = {endings.outcome(script, every, code, "") for code in ANSWERING_CODES}
        call.may_answer = meanings != {"failed"}
    elif call.outcome in ("ok", "failed"):
        call.outcome = endings.outcome(script, every, exit_code, output)
    if call.outcome == "failed":
        call.failure = digest(endings.fingerprint(every, output))


def describe_end(call: Call, output: str) -> None:
    """For a job, whose command is not kept. It is read as a runner, which may show any summary."""
    script = shell.parse("make | tail")
    every = steps.of(script)
    call.summary = endings.outcome(script, every, 0, output)
    if "failed" in (call.outcome, call.summary):
        call.failure = digest(endings.fingerprint(every, output))


def _label(every: list[Step]) -> str | None:
    """The first program as it was written, past any `cd`."""
    moves_on = (step for step in every if step.program != "cd" or step is every[-1])
    return next((step.written or None for step in moves_on), None)


def _entered(script: shell.Script) -> list[str]:
    commands = [pipeline.commands[0].words for pipeline in script.pipelines]
    return [words[1] for words in commands if len(words) == 2 and words[0] in ("cd", "pushd")]


def _last_whole_path(folders: list[str]) -> str:
    expanded = [
        os.path.expanduser(folder.removeprefix("file://"))
        for folder in folders
        if folder.isprintable()
    ]
    return next((folder for folder in reversed(expanded) if os.path.isabs(folder)), "")
