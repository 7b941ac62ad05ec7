"""Plans an agent's status line, which is the person's choice and never displaces their own."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from timeaware.formats import values
from timeaware.runtime.base.errors import TimeawareError

from ..agents import switches
from ..agents.wiring import Wiring
from ..change import read
from ..edits.status_line import KEY, StatusLine
from ..finding import Finding
from ..launcher import hook_command
from ..machine import Machine, Target

HOW_TO_COMBINE = (
    "To add ours, pipe your script's input to this, or make it a custom command in ccstatusline"
)
# These commands succeed silently once the launcher is gone: Claude Code hides a line that fails.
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


def is_possible(wiring: Wiring) -> bool:
    """Only at user scope: another scope's line would hide those of people we cannot ask."""
    return bool(wiring.manifest.status_line) and wiring.with_hooks and wiring.target.scope == "user"


def plan(wiring: Wiring, folder: Path, *, asked: bool | None) -> list[Finding]:
    """Adds or removes the status line. `asked` is this run's choice; only a yes gives advice."""
    edit, draft = wiring.manifest.status_line, wiring.draft
    if edit is None:
        return []
    if wiring.target.scope != "user":
        problem = "The status line is left out, since at this scope it would hide people's own"
        return [Finding(problem, "Each can run: timeaware setup --status-line")] if asked else []
    if asked is False or not wiring.with_hooks:
        found = list(filter(None, [edit.remove(draft, folder)]))
        if draft.is_leaving and isinstance(edit, StatusLine):
            slots = _users_own(edit, [f"{{user}}/{edit.path}", *edit.above, *edit.below], wiring)
            found += _calls_left_behind(slots, wiring.target.machine)
        return found
    if not asked and not draft.receipt.status_line:
        return []
    if not isinstance(edit, StatusLine):
        edit.add(draft, folder)
        return []
    found = _fill_slot(edit, wiring, folder)
    return found if asked else []


def _fill_slot(edit: StatusLine, wiring: Wiring, folder: Path) -> list[Finding]:
    hidden = _users_own(edit, edit.below, wiring)
    if hidden:
        edit.remove(wiring.draft, folder)
    else:
        edit.add(wiring.draft, folder)
    kept = hidden | _users_own(edit, [f"{{user}}/{edit.path}", *edit.above], wiring)
    return [how_to_combine(path, wiring.target) for path in list(kept)[:1]]


def _users_own(edit: StatusLine, patterns: list[str], wiring: Wiring) -> dict[Path, object]:
    """The person's own status lines, by file."""
    held = switches.agents_files(patterns, edit.syntax, wiring)
    slots = {path: values.at(content, (KEY,)) for path, content in held.items()}
    return {
        path: slot for path, slot in slots.items() if slot is not None and not edit.is_ours(slot)
    }


def how_to_combine(path: Path, target: Target) -> Finding:
    command = hook_command.forms(BY_HAND, target, "")["{command}"]
    shells = WINDOWS_SHELLS if target.machine.os == "windows" else ""
    return Finding(f"{path}: its status line is kept", f"{HOW_TO_COMBINE}{shells}:\n{command}")


def _calls_left_behind(slots: dict[Path, object], machine: Machine) -> Iterator[Finding]:
    """Finds calls of our status line in the form advised up to 0.3, which fails once we go."""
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
