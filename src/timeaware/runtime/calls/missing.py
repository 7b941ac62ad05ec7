"""Takes out of a command's names each word that was not found, since it may be part of a value.

In `PASSWORD=ab&xyz psql`, the shell looks for a program named `xyz`.
"""

from __future__ import annotations

import os
import re

from ..base import files
from ..core.event import NOT_FOUND
from . import options, programs
from .steps import Step

MOST_CHARACTERS = 8000  # at each end of the output
TASK_FILES = "Makefile makefile GNUmakefile justfile package.json deno.json composer.json"
LARGEST_TASK_FILE = 2**18
# Phrases are grouped under a text that they share, which spares most outputs a search for each.
NOT_FOUND_WORDS = {
    "not ": "not found|not recognized|not contain recipe|not find|does not exist|is not defined",
    "no ": "no such file|no such command|no such subcommand|no rule to make|no task",
    "unknown ": "unknown command|unknown lifecycle|unknown task",
    "": "missing script|n't find|how to build task",
}


def drop_doubtful_names(steps: list[Step], exit_code: int | None, output: str) -> None:
    """Blanks each program or task name that may be a value. An unknown `exit_code` is None."""
    ends = f"{output[:MOST_CHARACTERS]}\n{output[MOST_CHARACTERS:][-MOST_CHARACTERS:]}"
    complaints = "\n".join(_complaints(ends))
    for step in steps:
        has_passed = exit_code == 0 and step.shows_that_it_ran
        has_run = has_passed or (exit_code and step.shows_that_it_ran and len(steps) == 1)
        task = step.name.rpartition(" ")[2]
        if _is_no_program(step, exit_code, complaints) or (not has_run and _is_doubtful(step)):
            step.program = step.name = step.written = ""
        elif task == step.program or programs.is_subcommand(task):
            continue
        elif _is_no_task(task, complaints) or _may_be_a_value(task, step, has_passed=has_passed):
            step.name = step.name.removesuffix(f" {task}")


def _complaints(output: str) -> list[str]:
    """The lines that say that something was not found."""
    lowered = output.lower()
    likely = (listed for mark, listed in NOT_FOUND_WORDS.items() if mark in lowered)
    said = [words for listed in likely for words in listed.split("|") if words in lowered]
    lines = output.splitlines() if said else []
    return [line for line in lines if any(words in line.lower() for words in said)]


def _is_no_program(step: Step, exit_code: int | None, complaints: str) -> bool:
    if exit_code in NOT_FOUND and not (complaints and programs.is_known(step.program)):
        return True  # The shell did not say which program it missed, or not in English.
    spellings = step.program, step.written.partition(" ")[0]
    if not (step.program and complaints and any(each in complaints for each in spellings)):
        return False
    word = f"(?:{'|'.join(map(re.escape, spellings))})"
    ways = rf"[ /]{word}: (?:command )?not found|not found: {word}$|'{word}' is not recognized"
    said = rf"(?m)(?:{ways}|(?:sh: (?:line \d+: )?\S*/{word}|{word}['\u2019]): No such file)"
    return bool(re.search(said, " " + complaints))


def _is_no_task(task: str, complaints: str) -> bool:
    if task not in complaints:
        return False
    named = rf"""(?m)['"`\u2018 ]{re.escape(task)}(?:['"`\u2019.]|$| not found)"""
    return bool(re.search(named, complaints))


def _may_be_a_value(task: str, step: Step, *, has_passed: bool) -> bool:
    """Whether the task's name may be a value, as in `make PASSWORD=ab xyz` or `mvn -Dpw xyz`."""
    before = "".join(step.arguments[: step.arguments.index(task)][-1:])
    if before in ("", *step.name.split()) or options.takes_no_value(step.program, before):
        return False
    if has_passed or programs.is_subcommand(task.replace("-", ":").partition(":")[0]):
        return False
    return not _is_declared(task, step.folder)


def _is_declared(task: str, folder: str) -> bool:
    """Whether a Makefile, package.json or the like declares the task."""
    marks = f"\n{task}:".encode(), f'"{task}":'.encode()
    try:
        paths = [os.path.join(folder, name) for name in TASK_FILES.split() if folder]
        contents = [b"\n" + (files.read(path, LARGEST_TASK_FILE) or b"") for path in paths]
    except (OSError, ValueError):
        return False
    return any(mark in content for content in contents for mark in marks)


def _is_doubtful(step: Step) -> bool:
    """Whether the program may be a value: it stands where one could, and cannot be found."""
    if not step.may_be_value or programs.is_known(step.program):
        return False
    folders = os.environ.get("PATH", "").split(os.pathsep)
    return not any(os.path.isfile(os.path.join(folder, step.program)) for folder in folders)
