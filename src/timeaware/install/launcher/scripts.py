"""Plans the launcher: the scripts that find an interpreter and start the runtime."""

import re
import shlex
from pathlib import Path

from timeaware import resources
from timeaware.runtime.base.errors import TimeawareError

from .. import homes
from ..change import Change, Role, read, towards
from ..machine import Target
from . import stand_in
from .hook_command import LAUNCHER, short_name

PACKAGE = "timeaware_runtime"
# A relative one would be a file of whichever project the agent is in.
ON_PATH = 'python=$(command -v python3) && [ "${python#/}" != "$python" ]'
# Without the developer tools, macOS' own python3 opens an install dialog.
NO_DIALOG = '{ [ "$python" != /usr/bin/python3 ] || xcode-select -p >/dev/null; }'
FALLBACKS = {"linux": f"{{ {ON_PATH}; }}", "macos": f"{{ {ON_PATH} && {NO_DIALOG}; }}"}

IN_HOME = '"$HOME"/'
PYTHON_LINE = re.compile(
    rf"^python=(?P<in_home>{re.escape(IN_HOME)})?"
    r"""(?P<word>'[^'\n]*'(?:"'"'[^'\n]*')*|[^\s'"\\]+)$""",
    re.M,
)


def recorded_python(target: Target) -> str | None:
    line = PYTHON_LINE.search(installed(target))
    if not line:
        return None
    python, home = shlex.split(line["word"])[0], target.machine.home
    if line["in_home"]:
        return str(home / python)
    if target.is_system:
        return python
    # Beside version 1 records, it may lie in the home that this one was copied from.
    portable = homes.portable(Path(python), homes.former(home, target.records))
    return str(homes.expand(portable, home)) if portable.startswith("~") else python


def upgrades(target: Target) -> list[Change]:
    """Makes an older launcher name an interpreter in the home as today's does."""
    python = recorded_python(target)
    word = _for_shell(python, target) if python else ""
    if not word.startswith(IN_HOME):
        return []
    script = PYTHON_LINE.sub(lambda _: f"python={word}", installed(target))
    return towards(target.install / LAUNCHER, script.encode(), Role.LAUNCHER, 0o755)


def changes(target: Target, python: str, runtime: str) -> list[Change]:
    return [
        change
        for name, script in _scripts(target, python, runtime).items()
        for change in towards(target.install / name, script.encode(), Role.LAUNCHER, 0o755)
    ]


def deletions(target: Target) -> list[Change]:
    batch_file = target.install / f"{LAUNCHER}.cmd"
    return stand_in.without_setup(target) + towards(batch_file, None, Role.LAUNCHER)


def installed(target: Target) -> str:
    return (read(target.install / LAUNCHER) or b"").decode(errors="replace")


def _scripts(target: Target, python: str, runtime: str) -> dict[str, str]:
    start = resources.template("start.py")
    # A system launcher runs for every user, so it must not take a program from their PATH.
    fallback = "false" if target.is_system else FALLBACKS.get(target.machine.os, "false")
    values = {"COPY": runtime, "FALLBACK": fallback}
    values |= {"START": shlex.quote(start), "PYTHON": _for_shell(python, target)}
    scripts = {LAUNCHER: resources.filled("launcher.sh", values)}
    if target.machine.os == "windows":  # The first one still serves projects, through Git Bash.
        one_line = f"exec({start!r})".replace('"', r"\x22")
        values |= {"START": one_line, "PYTHON": _for_batch_file(python, target)}
        scripts[f"{LAUNCHER}.cmd"] = resources.filled("launcher.cmd", values).replace("\n", "\r\n")
    return scripts


def _for_shell(python: str, target: Target) -> str:
    portable = target.portable(Path(python))
    if portable.startswith("~/"):
        return IN_HOME + shlex.quote(portable.removeprefix("~/"))
    return shlex.quote(python)


def _for_batch_file(python: str, target: Target) -> str:
    """cmd reads a batch file in the console's code page, so only ASCII is safe in one."""
    portable = target.portable(Path(python))
    if portable.startswith("~/") and portable.isascii():
        return "%USERPROFILE%\\" + str(Path(portable.removeprefix("~/"))).replace("%", "%%")
    for path in python, short_name(python):
        if path.isascii():
            return path.replace("%", "%%")
    fix = "Name another with --python PATH."
    raise TimeawareError("a batch file cannot name this path, since it is not ASCII", fix, python)
