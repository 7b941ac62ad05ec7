"""The command in a hook entry: how it is written for each OS, and how it is known again."""

import re
import sys
from functools import cache

from timeaware import resources
from timeaware.runtime.base import paths
from timeaware.runtime.base.errors import TimeawareError

from ..machine import Target
from ..release import LAUNCHER as LAUNCHER

ANY_LAUNCHER = re.compile(
    r"\{launcher\w*\}|(?:\$HOME|\$\{HOME\}|~|(?:[A-Za-z]:)?(?:/(?:[^\s/\"';|&]+|\"[^\"/]+\"))*)"
    r"/(?:(?:\.local|usr/local)/share|ProgramData)/timeaware/timeaware-hook(?:\.cmd)?"
)
# The launcher's arguments: the agent, and perhaps the event. With `ledger`, it is a user's own.
AGENT = "|".join(resources.agent_ids())
ARGUMENTS = re.compile(rf"""(?<=\0)(["']?) (?:{AGENT})\b(?: (?:\{{event\}}|[a-z]\w+))?""")
# Our command as someone would type it, or as one agent imports it from another.
PLAIN_SHAPE = re.compile(r"""(?:sh )?(["']?)\0\1 AGENT(?: 2>/dev/null)?(?: \|\| true|; exit 0)?""")
LONGEST = 1000
# A service may start an agent with no HOME, and dash then does not expand ~. Also valid in fish.
FIND_HOME = 'test -n "$HOME" || export HOME="$(getent passwd "$(id -u)" | cut -d: -f6)"; '


def forms(
    templates: dict[str, str], target: Target, event: str, *, finds_home: bool = False
) -> dict[str, str]:
    """What an entry may name: `{posix}`, `{windows}`, and `{command}` for the one that applies."""
    native = "windows" if target.machine.os == "windows" else "posix"
    if target.scope == "project":  # A project's entries are shared between operating systems.
        native = "project" if "project" in templates else "posix"
    filled = {
        f"{{{name}}}": _fill(template, target, event)
        for name, template in templates.items()
        if name == native or "{launcher_word}" not in template
    }
    if finds_home and target.scope == "user":
        filled["{posix}"] = FIND_HOME + filled["{posix}"]
    return {**filled, "{command}": filled[f"{{{native}}}"]}


def is_ours(entry: object, templates: dict[str, str]) -> bool:
    """Whether an entry's whole command only runs the launcher, as written on any OS."""
    command = entry.get("command", entry.get("bash")) if isinstance(entry, dict) else None
    if not isinstance(command, str) or LAUNCHER not in command or len(command) > LONGEST:
        return False
    shape = _shape(command)
    return shape in map(_shape, templates.values()) or bool(PLAIN_SHAPE.fullmatch(shape))


def windows_word(path: str) -> str:
    """A path that Git Bash, PowerShell and cmd all take as the name of a program.

    These shells disagree on a leading quote, but all three join quotes inside a word.
    """
    path = path.replace("\\", "/")
    if re.search(r'[$`%!^"\u201c-\u201e]', path):
        problem = "its name holds a character that Windows shells cannot all quote ($ ` % ! ^)"
        raise TimeawareError(
            problem, "Use --scope system, or turn on short (8.3) file names.", path
        )
    return "/".join(
        part if re.fullmatch(r"[\w.:~-]*", part) else f'"{part}"' for part in path.split("/")
    )


def short_name(path: str) -> str:
    """The 8.3 form, where the volume keeps one."""
    if sys.platform == "win32":
        import ctypes

        buffer = ctypes.create_unicode_buffer(1024)
        if 0 < ctypes.windll.kernel32.GetShortPathNameW(path, buffer, len(buffer)) < len(buffer):
            return buffer.value
    return path


def _fill(template: str, target: Target, event: str) -> str:
    posix = windows = f"$HOME/{paths.USER_INSTALL}"
    if target.is_system:
        posix, windows = paths.POSIX_SYSTEM_INSTALL, paths.WINDOWS_SYSTEM_INSTALL
    command = template.replace("{event}", event).replace("{launcher}", f"{posix}/{LAUNCHER}")
    command = command.replace("{launcher_cmd}", f"{windows}/{LAUNCHER}.cmd")
    if "{launcher_word}" not in command:
        return command
    home = str(target.machine.home)
    home = home if re.fullmatch(r"[\w.:\\/-]+", home, re.ASCII) else short_name(home)
    word = windows_word(f"{windows}/{LAUNCHER}.cmd".replace("$HOME", home))
    return command.replace("{launcher_word}", word)


@cache
def _shape(command: str) -> str:
    """The command apart from where the launcher lies and whom it is called for."""
    command = command.strip().removeprefix(FIND_HOME)
    return ARGUMENTS.sub(r"\1 AGENT", ANY_LAUNCHER.sub("\0", command))
