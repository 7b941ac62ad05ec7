"""Says when two shell commands are the same call, however their output is trimmed."""

from __future__ import annotations

from .folders import MOVES
from .programs import FILTERS
from .shell import Command, Pipeline, Script
from .steps import Step


def of(script: Script, steps: list[Step], start: str) -> str:
    """Text that is equal for the same call. It holds the arguments, so store only its hash."""
    if not script.understood:
        return repr([script.text.strip(), start])
    working = [step.folder for step in steps if step.program != "cd"]
    if not working or not all(working):
        return repr([_pipelines(script.pipelines), start])
    # The folder that the command ran in counts, and the `cd` that led there does not.
    staying = [each for each in script.pipelines if not _only_moves(each)]
    return repr([_pipelines(staying), list(dict.fromkeys(working))])


def _only_moves(pipeline: Pipeline) -> bool:
    return "".join(pipeline.commands[0].words[:1]).lower() in MOVES


def _pipelines(pipelines: list[Pipeline]) -> list[object]:
    return [(list(map(_command, _unfiltered(each))), each.then) for each in pipelines]


def _unfiltered(pipeline: Pipeline) -> list[Command]:
    commands = list(pipeline.commands)
    while len(commands) > 1 and "".join(commands[-1].words[:1]) in FILTERS:
        commands.pop()
    return commands


def _command(command: Command) -> object:
    redirections = [each for each in command.redirections if each != "2>&1"]
    opening = command.keywords + command.assignments
    return opening, command.words, redirections, command.documents, _pipelines(command.body)
