"""Adds to a shell's call what its command shows: what it ran, and how it really ended."""

from __future__ import annotations

import os

from ..base.values import digest
from ..core.event import Call
from . import endings, identity, names, shell, tasks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.event import Outcome

ANSWERING_CODES = (1, 8)


def describe(call: Call, command: str, folders: list[str], output: str) -> None:
    script = shell.parse(command)
    call.label = names.label(script)
    call.identity = digest(identity.of(script), folders)
    if task := tasks.find(script):
        call.task, call.is_memorable = task.name, task.memorable
        call.variant = digest(task.variant) if task.variant else ""
    if call.is_memorable:
        call.folder = _last_whole_path([*folders, *_entered(script)])
    if call.outcome == "running":
        # The command is not kept, so what its exit code will mean is worked out now.
        call.hides_exit_code = endings.outcome(script, 0, "") != "ok"
        meanings = {endings.outcome(script, code, "") for code in ANSWERING_CODES}
        call.may_answer = meanings != {"failed"}
    elif call.outcome in ("ok", "failed"):
        exit_code = 0 if call.outcome == "ok" else call.exit_code
        call.outcome = endings.outcome(script, exit_code, output)
    if call.outcome == "failed":
        call.failure = digest(endings.fingerprint(script, output))


def summary_in(output: str) -> Outcome:
    """What the output of some check says of its result. A runner may show any tool's summary."""
    return endings.outcome(shell.parse("make | tail"), 0, output)


def _entered(script: shell.Script) -> list[str]:
    commands = [pipeline.commands[0].words for pipeline in script.pipelines]
    return [words[1] for words in commands if len(words) == 2 and words[0] in ("cd", "pushd")]


def _last_whole_path(folders: list[str]) -> str:
    expanded = [os.path.expanduser(folder) for folder in folders if folder.isprintable()]
    return next((folder for folder in reversed(expanded) if os.path.isabs(folder)), "")
