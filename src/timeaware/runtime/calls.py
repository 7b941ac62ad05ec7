"""Reduces a tool call to what may be kept: a label, hashes, and the files that it names."""

from __future__ import annotations

import re

from .event import Call, digest, seconds, text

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

HAS_SUBCOMMANDS = (
    "apt apt-get brew bun bundle cargo deno docker dotnet gh git go gradle helm kubectl make mvn "
    "npm pip pnpm podman poetry terraform uv yarn"
)
# A list, not a pattern: any other word might be an argument.
SUBCOMMANDS = (
    "add apply branch build check checkout ci clean clippy clone commit compose delete deploy "
    "destroy diff exec fetch fmt get init install issue lint log logs merge package plan pr "
    "publish pull push rebase remove reset restore run show start stash status switch sync tag "
    "test uninstall update upgrade vet"
)
# Times, ids, durations and long numbers differ between two failures that are the same.
NOISE = (
    r"\b\d{4}-\d\d-\d\dT?|(?<!\d)\d\d?:\d\d:\d\d(?:[.,]\d+)?|(?<![:.\w])\d\d?:\d\d\b"
    r"|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b0x[0-9a-f]+|\b(?=[a-f]*\d)[0-9a-f]{7,}\b"
    r"|\b(?:\d{1,9}(?:\.\d+)? ?(?:[nuµm]?s|[mh]|(?:milli)?sec(?:ond)?s?|min(?:ute)?s?))+\b|\d{4,}"
)
SEPARATOR = ";"
ERROR_ENDS = 16_000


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
        call.failure = digest(call.exit_code, _without_noise(text(error)))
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
    words = _leading_words(command[:1000])
    while words and ("=" in words[0] or words[0] == SEPARATOR or _only_moves(words)):
        if any(mark in "".join(words[: 2 if words[0] == "cd" else 1]) for mark in "(`{"):
            return None  # A substitution: the next words are its arguments.
        del words[: 2 if words[0] == "cd" else 1]
    program = words[0].replace("\\", "/").rpartition("/")[2] if words else ""
    if len(program) > 40 or not program.translate(str.maketrans("", "", "._+-")).isalnum():
        return None
    if program in HAS_SUBCOMMANDS.split() and words[1:] and words[1] in SUBCOMMANDS.split():
        return f"{program} {words[1]}"
    return program


def _only_moves(words: list[str]) -> bool:
    return words[0] == "cd" and words[2:3] == [SEPARATOR]


def _leading_words(command: str) -> list[str]:
    """Split as a shell would, far enough for a label. shlex would be one more import."""
    words, quote, escaped = [""], "", False
    for character in command:
        if escaped or (quote and character not in (quote, "\\")):
            words[-1] += character
            escaped = False
        elif character == "\\":
            words[-1] += character
            escaped = quote != "'"
        elif character in "'\"":
            quote = "" if quote else character
        elif character in ";&|\n":
            words += [SEPARATOR, ""]
        elif not character.isspace():
            words[-1] += character
        elif words[-1]:
            words.append("")
    return [word for word in words[: -1 if quote else None] if word]


def _files(arguments: dict[str, object]) -> tuple[str, ...]:
    names = [text(arguments.get(key)) for key in PATH_ARGUMENTS]
    for value in map(text, arguments.values()):
        if value.startswith("*** Begin Patch"):
            names += re.findall(r"(?m)^\*\*\* (?:\w+ File|Move to): ([^\r\n]+)", value)
    return tuple(name for name in names if 0 < len(name) < 1024 and name.isprintable())


def _without_noise(error: str) -> str:
    if len(error) > 2 * ERROR_ENDS:
        # Whole lines, since noise of another length would move the cuts.
        lines = error.splitlines()
        error = "\n".join(line[:400] for line in lines[:40] + lines[-40:])
    return re.sub(NOISE, "#", error, flags=re.IGNORECASE)
