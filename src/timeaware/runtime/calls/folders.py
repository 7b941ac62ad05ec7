"""Follows a command from folder to folder, however it spells them."""

from __future__ import annotations

import os
import sys

MOVES = ("cd", "chdir", "pushd", "push-location", "set-location", "sl")
# Options with which a program does its work in another folder.
ELSEWHERE = {
    "bun": ("--cwd",),
    "cargo": ("-C",),
    "git": ("-C",),
    "go": ("-C",),
    "make": ("-C", "--directory"),
    "npm": ("--prefix",),
    "pnpm": ("-C", "--dir"),
    "yarn": ("--cwd",),
}
UNKNOWN = ""
MOST_WORDS = 40  # Each may cost a look at the disk.


def start(given: list[str]) -> str:
    """The folder that a command starts in. Each given folder is relative to the one before."""
    folder = UNKNOWN
    for each in filter(None, given):
        folder = entered(folder, each, {})
    return folder


def after_move(folder: str, arguments: list[str], variables: dict[str, str]) -> str:
    names = [word for word in arguments if not word.startswith("-") and word.lower() != "/d"]
    return UNKNOWN if "-" in arguments else entered(folder, "".join(names[:1]) or "~", variables)


def of_program(folder: str, program: str, arguments: list[str], variables: dict[str, str]) -> str:
    if program not in ELSEWHERE:
        return folder
    for word, following in zip(arguments, [*arguments[1:], ""]):
        option, _, value = word.partition("=")
        if option in ELSEWHERE[program]:
            return entered(folder, value or following, variables)
    return folder


def named_by(words: list[str], folder: str) -> set[str]:
    """The folders that a command's paths and options name, or that hold a file that they name."""
    found = set()
    for before, word in zip(["", *words], words[:MOST_WORDS]):
        name = word.rpartition("=")[2].removeprefix("-C").replace("\\", "/")
        if name[:1] != "-" and ("/" in name or name != word or before.startswith("-")):
            path = entered(folder, name, {})
            found.add(next(filter(os.path.isdir, (path, os.path.dirname(path))), UNKNOWN))
    return found - {UNKNOWN}


def entered(folder: str, name: str, variables: dict[str, str]) -> str:
    if name.startswith(("$", "~")):
        name = _expanded(name, {"HOME": "~", "PWD": folder or "$", **variables})
    if not name.isprintable() or "$" in name or "`" in name:
        return UNKNOWN
    if sys.platform == "win32" and name[:1] == "/" and name[2:3] == "/":  # Git Bash's `/c/src`
        name = f"{name[1].upper()}:{name[2:]}"
    if os.path.isabs(name):
        return os.path.normpath(name)
    if not folder:
        return UNKNOWN
    name = os.path.normpath(name.replace("\\", "/"))
    joined = os.path.normpath(os.path.join(folder, name))
    # Claude Code tells the folder that the command ended in, and others the one that it began in.
    is_there_already = folder.endswith(os.sep + name) and not os.path.isdir(joined)
    return folder if is_there_already else joined


def _expanded(name: str, variables: dict[str, str]) -> str:
    if name.startswith("$"):
        first, separator, rest = name.partition("/")
        name = variables.get(first.strip("${}"), first) + separator + rest
    return os.path.expanduser(name) if name.isprintable() else name
