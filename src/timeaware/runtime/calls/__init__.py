"""Reduces a tool call to what may be kept: a label, hashes, and the files that it names."""

from __future__ import annotations

import os
import re

from ..base.values import digest, identifier, seconds, text, word_set
from ..core.event import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.event import Outcome

# Agents mostly agree on these names. An adapter may overrule the result for one that does not.
READS = word_set("read read_file view")
EDITS = word_set(
    "edit write multiedit notebookedit apply_patch patch write_file replace create strreplace "
    "str_replace_editor delete"
)
SHELLS = word_set("bash shell powershell terminal exec run_shell_command")
QUESTIONS = word_set(
    "askuserquestion ask_user_question exitplanmode exit_plan_mode plan_exit request_user_input "
    "question ask_user ask clarify"
)
# An app's own tool has a prefix, as in `mcp__conductor__AskUserQuestion`. Only these names are sure
# to ask the person: `mcp__deepwiki__ask_question` asks a server.
APPS_QUESTION = r".*[_.:/-](ask_?user(_?question)?|request_user_input|exit_?plan_?mode)"
DELEGATES = word_set("agent task subagent delegate_task invoke_agent")
WAITS = word_set(
    "await bashoutput process process_manage read_bash read_powershell sleep taskoutput wait "
    "wait_agent"
)
PATH_ARGUMENTS = ("file_path", "filePath", "path", "notebook_path", "target_file")
INCIDENTAL_ARGUMENTS = ("description", "explanation", "justification", "timeout", "initial_wait")
FOLDER_ARGUMENTS = ("workdir", "cwd", "dir_path", "directory", "working_directory")


def describe(
    tool: object,
    arguments: object,
    *,
    folder: object = "",
    duration_ms: object = None,
    success: object = None,
    exit_code: object = None,
    output: object = None,
    cut_short: Outcome | None = None,
    job: object = "",
) -> Call:
    """Builds a call from a payload's raw fields, any of which may be of the wrong type.

    `cut_short` is for a call that timed out, was interrupted, or runs on as `job`.
    """
    name = text(tool)[:128]
    named = arguments if isinstance(arguments, dict) else {"input": arguments}
    deciding = {key: value for key, value in named.items() if key not in INCIDENTAL_ARGUMENTS}
    call = _ended(name, digest(name, deciding), duration_ms, success, exit_code, cut_short, job)
    kind = name.lower()
    call.edits = kind in EDITS
    call.asks_person = asks_person(name)
    call.delegates = kind in DELEGATES
    call.only_waits = kind in WAITS
    if call.edits or kind in READS:
        call.files = _files(named)
    if kind in SHELLS:
        from . import commands  # Imported late, so that other tools' calls do not pay for it.

        folders = [text(folder), *map(text, map(named.get, FOLDER_ARGUMENTS))]
        commands.describe(
            call, text(named.get("command")), folders, output if isinstance(output, str) else None
        )
    else:
        call.identity = digest(call.args_hash, text(folder))
        if call.outcome == "failed":
            from .noise import without_noise

            call.failure = digest(call.exit_code, without_noise(text(output)))
    if call.outcome == "timed-out":
        call.failure = "timed-out"
    return call


def asks_person(tool: str) -> bool:
    kind = tool.lower()
    may_be_an_apps = "user" in kind or "plan" in kind  # Most calls need not compile the pattern.
    return kind in QUESTIONS or bool(may_be_an_apps and re.fullmatch(APPS_QUESTION, kind))


def job_end(
    job: object,
    *,
    duration_ms: object = None,
    success: object = None,
    exit_code: object = None,
    output: object = "",
    cut_short: Outcome | None = None,
) -> Call:
    """Describes a background job's end. The core matches the end to the call that began it."""
    call = _ended("", "", duration_ms, success, exit_code, cut_short, job)
    if call.outcome in ("ok", "failed") and text(output):
        from . import commands

        commands.describe_end(call, text(output))
    return call


def _ended(
    tool: str,
    args_hash: str,
    duration_ms: object,
    success: object,
    exit_code: object,
    cut_short: Outcome | None,
    job: object,
) -> Call:
    """A call with the outcome that the agent reports, before its command or output is read."""
    call = Call(tool=tool, args_hash=args_hash, duration=seconds(duration_ms, 1000))
    if type(exit_code) is int and abs(exit_code) <= 2**32:
        call.exit_code, success = exit_code, exit_code == 0
    if cut_short:
        call.outcome = cut_short
    elif isinstance(success, bool):
        call.outcome = "ok" if success else "failed"
    call.job = identifier(job)
    return call


def _files(arguments: dict[str, object]) -> tuple[str, ...]:
    names = [text(arguments[key]) for key in PATH_ARGUMENTS if key in arguments]
    for value in arguments.values():
        if isinstance(value, str) and value.startswith("*** Begin Patch"):
            names += re.findall(r"(?m)^\*\*\* (?:\w+ File|Move to): ([^\r\n]+)", value)
    usable = [name for name in names if 0 < len(name) < 1024 and name.isprintable()]
    return tuple(map(os.path.expanduser, usable))
