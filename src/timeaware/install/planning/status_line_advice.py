"""For people who call our status line from their own: what to add, and what to take out."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from timeaware.formats import values
from timeaware.runtime.base.errors import TimeawareError

from ..change import read
from ..finding import Finding
from ..launcher import hook_command
from ..machine import Machine, Target

HOW_TO_COMBINE = (
    "To add ours, pipe your script's input to this, or make it a custom command in ccstatusline"
)
# Each succeeds in silence once the launcher is gone. Claude Code hides a status line that fails.
BY_HAND = {
    "posix": 'sh "{launcher}" statusline 2>/dev/null || true',
    "windows": "{launcher_word} statusline 2>/dev/null || true\n"
    "try { $payload | {launcher_word} statusline } catch {}\n"
    "{launcher_word} statusline 2>nul || cmd /d /c exit 0",
}
WINDOWS_SHELLS = " (for Git Bash, PowerShell and cmd, in that order)"
# A call of ours with no || or catch after it, on a line that is not a comment.
UNGUARDED = re.compile(
    r"(?!\s*#).*\btimeaware(-hook(\.cmd)?)?[\\\"']* +statusline\b(?!.*(\|\||catch))"
)
CCSTATUSLINE = ".config/ccstatusline/settings.json"
WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|[^\s"';|&()])+""")
HOME = re.compile(r"^(~|\$HOME\b|\$\{HOME\})")


def how_to_combine(path: Path, target: Target) -> Finding:
    command = hook_command.forms(BY_HAND, target, "")["{command}"]
    shells = WINDOWS_SHELLS if target.machine.os == "windows" else ""
    return Finding(f"{path}: its status line is kept", f"{HOW_TO_COMBINE}{shells}:\n{command}")


def calls_left_behind(slots: dict[Path, object], machine: Machine) -> Iterator[Finding]:
    """Up to 0.3, the command that we advised fails once timeaware is gone."""
    for config, slot in slots.items():
        command = str(values.at(slot, ("command",)))
        for path in [config, *_files_named(command, machine)]:
            for number, line in enumerate(_lines(path), 1):
                if UNGUARDED.match(line):
                    yield Finding(
                        f"{path}: line {number} calls our status line, and fails once timeaware "
                        "is gone, which can hide your own",
                        "Take that call out.",
                    )


def _files_named(command: str, machine: Machine) -> Iterator[Path]:
    for word in WORD.findall(command):
        unquoted = re.sub("[\"']", "", word)
        yield machine.cwd / HOME.sub(lambda _: str(machine.home), unquoted)
    if "ccstatusline" in command:
        yield machine.home / CCSTATUSLINE


def _lines(path: Path) -> list[str]:
    with suppress(TimeawareError, ValueError):  # Most words of a command are not scripts.
        return (read(path) or b"").decode(errors="replace").split("\n")
    return []
