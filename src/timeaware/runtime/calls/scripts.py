"""Names a script that an interpreter is given, if it is a file of the project and so no value."""

from __future__ import annotations

import os

from ..base import project
from . import folders, names, options

RUNS_A_FILE = ("bun run", "deno run", "go run", "powershell -file", "pwsh -file")
# Options with which an interpreter runs other code, or only checks the syntax.
RUNS_NO_FILE = ("-c", "-e", "-m", "-p", "--eval", "-command", "-n", "--check", "--test")


def given_to(program: str, arguments: list[str], folder: str) -> tuple[str, list[str]] | None:
    """The script's name, and its own arguments."""
    place = options.skip(program, arguments)
    if f"{program} {''.join(arguments[place : place + 1]).lower()}" in RUNS_A_FILE:
        place += 1
    elif program == "go":
        return None
    while arguments[place:] and arguments[place].startswith("-"):
        if arguments[place].lower() in RUNS_NO_FILE:
            return _module(arguments[place + 1 :], folder) if program == "python" else None
        place += 1
    is_file = place < len(arguments) and any(mark in arguments[place] for mark in "./\\")
    if is_file and is_projects(arguments[place], folder):
        name = names.name_in(arguments[place].rstrip("/"))
        return (name, arguments[place + 1 :]) if name and name != "." else None
    return None


def is_projects(path: str, folder: str) -> bool:
    whole = folders.entered(folder, path, {})
    if not (whole and folder and os.path.exists(whole)):
        return False
    return project.is_inside(whole, project.working_tree(folder))


def _module(words: list[str], folder: str) -> tuple[str, list[str]] | None:
    """The module after `python -m` and its arguments, if the module is the project's own."""
    name = "".join(words[:1])
    if not all(part.isidentifier() for part in name.split(".")):
        return None
    stem = name.replace(".", "/")
    paths = (f"{top}{stem}{end}" for top in ("", "src/") for end in (".py", "/__main__.py"))
    return (name, words[1:]) if any(is_projects(path, folder) for path in paths) else None
