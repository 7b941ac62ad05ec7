"""The words of a command that may be kept: a program's name, and a well-known subcommand."""

from __future__ import annotations

from ..base.values import word_set
from .shell import Command

HAS_SUBCOMMANDS = word_set(
    "apt apt-get brew bun bundle cargo deno docker dotnet gh git go gradle helm kubectl make mvn "
    "npm pip pnpm podman poetry terraform uv yarn"
)
# A list, not a pattern: any other word might be an argument.
SUBCOMMANDS = word_set(
    "add apply branch build check checkout ci clean clippy clone commit compose delete deploy "
    "destroy diff exec fetch fmt get init install issue lint log logs merge package plan pr "
    "publish pull push rebase remove reset restore run show start stash status switch sync tag "
    "test uninstall update upgrade vet"
)
LONGEST_NAME = 64


def program(command: Command) -> str | None:
    """The program's name, or None where the first word may be a value."""
    first = command.words[0]
    name = name_in(first)
    is_path_with_arguments = name != first and len(command.words) > 1
    if command.quoted and not is_path_with_arguments:
        return None  # PowerShell's `"text" | program`
    follows_empty_value = command.assignments and command.assignments[-1].endswith("=")
    if follows_empty_value and name not in HAS_SUBCOMMANDS:
        return None  # `KEY= value`, mistyped
    return name


def name_in(path: str) -> str | None:
    name = path.replace("\\", "/").rpartition("/")[2]
    if "=" in path or "://" in path or path.startswith("-"):
        return None
    if name == "test" and path not in ("test", "/bin/test", "/usr/bin/test"):
        return "./test"  # A project's script. The shell's own `test` only answers a question.
    return name if is_plain(name, "._+-") else None


def is_plain(word: str, punctuation: str) -> bool:
    if len(word) > LONGEST_NAME:
        return False
    return word.isalnum() or word.translate(str.maketrans("", "", punctuation)).isalnum()


def with_subcommand(name: str, arguments: list[str]) -> str:
    if name in HAS_SUBCOMMANDS and arguments and arguments[0] in SUBCOMMANDS:
        return f"{name} {arguments[0]}"
    return name
