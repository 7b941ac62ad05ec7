"""Makes a command that we advise run in the person's shell, where `timeaware` is not on PATH."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
from functools import cache

from .. import LAUNCHER_COMMANDS
from . import paths

NAME = "timeaware"
COMMANDS = (
    "--help COMMAND backups config deadline doctor durations export hurry learn ledger preview "
    "report restore sessions setup status timeline uninstall"
)
# Advice for another person, or for another release's program, keeps the plain name.
ADVISED = (
    r"(?:(?<=: )|(?<=`)|(?<=Run )|(?<=^  ))(?<!runs: )(?<!can run: )(?<!must run: )(?<!first run `)"
    rf"{NAME}(?= ({'|'.join(COMMANDS.split())})\b)"
)


def runnable(text: str, launcher: str = "") -> str:
    """A `launcher` that gives advice names itself, for the commands that it has too."""

    def advised(found: re.Match[str]) -> str:
        is_its_own = found[1] in LAUNCHER_COMMANDS and found[1] != "uninstall"
        if is_its_own and os.path.exists(launcher) and not shutil.which(NAME):
            return _typed(launcher)
        return program()

    return re.sub(ADVISED, advised, text, flags=re.M)


@cache
def program() -> str:
    """What the person must type to start this very program again."""
    started = os.path.abspath(sys.argv[0])
    if started.endswith(os.path.join(NAME, "__main__.py")):
        return f"{_typed(sys.executable)} -m {NAME}"
    if os.path.basename(started).removesuffix(".exe") != NAME:
        return NAME  # The hook's launcher does not know where the package is.
    found = shutil.which(NAME)
    is_this_one = found and _home_of(found) == _home_of(started)
    # `uvx` and `uv run` set UV, and put a folder on PATH that the person's shell does not have.
    return NAME if is_this_one and "UV" not in os.environ else _typed(started)


def _home_of(script: str) -> str:
    return os.path.dirname(os.path.realpath(script))


def _typed(path: str) -> str:
    """Each part is quoted alone, since `~` must stay bare, and PowerShell runs no quoted path."""
    if os.name == "nt":
        parts = path.split(os.sep)
        return "/".join(f'"{part}"' if re.search(r"[^\w.:-]", part) else part for part in parts)
    below_home = path.removeprefix(f"{paths.home()}/")
    return "~/" * (below_home != path) + "/".join(
        p and shlex.quote(p) for p in below_home.split("/")
    )
