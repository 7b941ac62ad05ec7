"""Reduces a tool call to what may be kept: a label, hashes, and the files that it names."""

from __future__ import annotations

import os
import re

from ..base.values import digest, seconds, text
from ..core.event import Call

# Agents mostly agree on these names. An adapter may overrule the result for one that does not.
READS = "read read_file view"
EDITS = (
    "edit write multiedit notebookedit apply_patch patch write_file replace create strreplace "
    "str_replace_editor delete"
)
SHELLS = "bash shell powershell terminal exec run_shell_command"
QUESTIONS = "askuserquestion exitplanmode request_user_input question ask_user clarify"
PATH_ARGUMENTS = ("file_path", "filePath", "path", "notebook_path", "target_file")
INCIDENTAL_ARGUMENTS = ("description", "explanation", "justification", "timeout", "initial_wait")


def describe(
    tool: object,
    arguments: object,
    *,
    duration_ms: object = None,
    success: object = None,
    exit_code: object = None,
    error: object = "",
) -> Call:
    """Fields come straight from a payload, so any of them may be of the wrong type."""
    name = text(tool)[:128]
    named = arguments if isinstance(arguments, dict) else {"input": arguments}
    deciding = {key: value for key, value in named.items() if key not in INCIDENTAL_ARGUMENTS}
    call = Call(tool=name, args_hash=digest(name, deciding), duration=seconds(duration_ms, 1000))
    if type(exit_code) is int and abs(exit_code) <= 2**32:
        call.exit_code, call.success = exit_code, exit_code == 0
    elif isinstance(success, bool):
        call.success = success
    if call.success is False:
        from .noise import without_noise

        call.failure = digest(call.exit_code, without_noise(text(error)))
    kind = name.lower()
    call.edits = kind in EDITS.split()
    call.asks_person = kind in QUESTIONS.split()
    if call.edits or kind in READS.split():
        call.files = _files(named)
    elif kind in SHELLS.split():
        call.label = label(text(named.get("command")))
    return call


def label(command: str) -> str | None:
    """The program's name, past any `VAR=value` and `cd somewhere`."""
    from . import names, shell  # Only a shell's calls pay for these.

    return names.label(shell.parse(command))


def _files(arguments: dict[str, object]) -> tuple[str, ...]:
    names = [text(arguments.get(key)) for key in PATH_ARGUMENTS]
    for value in map(text, arguments.values()):
        if value.startswith("*** Begin Patch"):
            names += re.findall(r"(?m)^\*\*\* (?:\w+ File|Move to): ([^\r\n]+)", value)
    usable = (name for name in names if 0 < len(name) < 1024 and name.isprintable())
    return tuple(map(os.path.expanduser, usable))
