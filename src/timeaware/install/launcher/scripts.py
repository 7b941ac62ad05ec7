"""Plans the launcher: the scripts that find an interpreter and start the runtime."""

import os
import re
import shlex
from pathlib import Path

from timeaware import __version__, resources
from timeaware.runtime.base.errors import TimeawareError

from ..change import Change, Role, read, towards
from ..machine import Target
from ..release import LAUNCHER, QUERIES
from . import interpreter
from .hook_command import short_name

PACKAGE = "timeaware_runtime"
# Where to look for Python, each ending in a colon. An app from the Dock has no Homebrew on PATH.
FALLBACKS = {"linux": "$PATH:", "macos": "$PATH:/opt/homebrew/bin:/usr/local/bin:"}
PLUGINS_LAUNCHER = re.compile(r"""^launcher=('[^']*'(?:"'"'[^']*')*|[^\s'"\\]+)$""", re.M)


def recorded_python(target: Target) -> str | None:
    return target.stored.python()


def changes(target: Target, python: str, runtime: str) -> list[Change]:
    return [
        change
        for name, script in _scripts(target, python, runtime).items()
        for change in towards(target.install / name, script.encode(), Role.LAUNCHER, 0o755)
    ]


def deletions(target: Target) -> list[Change]:
    """Deletes the launcher, or puts back the stand-in that Claude Code's plugin had there."""
    launcher, queries = target.install / LAUNCHER, target.install / QUERIES
    found = towards(target.install / f"{LAUNCHER}.cmd", None, Role.LAUNCHER)
    line = PLUGINS_LAUNCHER.search((read(queries) or b"").decode(errors="replace"))
    if line and os.path.isfile(shlex.split(line[1])[0]):
        stand_in = resources.template("plugin/stand-in.sh").encode()
        return towards(launcher, stand_in, Role.LAUNCHER, 0o755) + found
    return towards(launcher, None, Role.LAUNCHER) + towards(queries, None, Role.LAUNCHER) + found


def _scripts(target: Target, python: str, runtime: str) -> dict[str, str]:
    start = resources.template("start.py")
    # A system launcher runs for every user, so it must not take a program from their PATH.
    folders = "" if target.is_system else FALLBACKS.get(target.machine.os, "")
    is_mac = target.machine.os == "macos"
    values = {
        "RELEASE": __version__,
        "PYTHON": target.stored.python_word(python),
        "FOLDERS": f'"{folders}"',
        "STUB": shlex.quote(interpreter.SYSTEM if is_mac else ""),
        "BEHIND_STUB": shlex.join(interpreter.BEHIND_APPLES_STUB if is_mac else [""]),
        "START": shlex.quote(start),
        "COPY": runtime,
    }
    scripts = {LAUNCHER: resources.filled("launcher.sh", values)}
    if target.machine.os == "windows":  # The sh launcher still serves projects, by Git Bash.
        one_line = f"exec({start!r})".replace('"', r"\x22")
        values |= {"START": one_line, "PYTHON": _for_batch_file(python, target)}
        scripts[f"{LAUNCHER}.cmd"] = resources.filled("launcher.cmd", values).replace("\n", "\r\n")
    return scripts


def _for_batch_file(python: str, target: Target) -> str:
    """Python's path in ASCII, since cmd reads a batch file in the console's code page."""
    portable = target.portable(Path(python))
    if portable.startswith("~/") and portable.isascii():
        return "%USERPROFILE%\\" + str(Path(portable.removeprefix("~/"))).replace("%", "%%")
    for path in python, short_name(python):
        if path.isascii():
            return path.replace("%", "%%")
    fix = "Name another with --python PATH."
    raise TimeawareError("a batch file cannot name this path, since it is not ASCII", fix, python)
