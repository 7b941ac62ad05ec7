"""Says when two shell commands are the same call, however their output is trimmed."""

from __future__ import annotations

from .programs import FILTERS
from .shell import Command, Pipeline, Script


def of(script: Script) -> str:
    """It holds the arguments, so keep only a hash of it."""
    if not script.understood:
        return script.text.strip()
    return repr(_pipelines(script.pipelines))


def _pipelines(pipelines: list[Pipeline]) -> list[object]:
    return [(list(map(_command, _unfiltered(each))), each.then) for each in pipelines]


def _unfiltered(pipeline: Pipeline) -> list[Command]:
    commands, filters = list(pipeline.commands), FILTERS.split()
    while len(commands) > 1 and "".join(commands[-1].words[:1]) in filters:
        commands.pop()
    return commands


def _command(command: Command) -> object:
    redirections = [each for each in command.redirections if each != "2>&1"]
    opening = command.keywords + command.assignments
    return opening, command.words, redirections, command.documents, _pipelines(command.body)
