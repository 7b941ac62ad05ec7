"""The command line."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from timeaware import __version__
from timeaware.install import release
from timeaware.runtime.base import command_line, output, paths
from timeaware.runtime.base.advice import runnable
from timeaware.runtime.base.errors import suggestion

OWN, SHARED = "timeaware.commands", "timeaware.runtime.commands"
GROUPS = {
    "Every day": {
        "sessions": OWN,
        "deadline": SHARED,
        "hurry": SHARED,
        "durations": SHARED,
        "report": OWN,
    },
    "Setting up": {"setup": OWN, "learn": OWN, "config": OWN, "doctor": OWN, "uninstall": OWN},
    "A closer look": {"timeline": OWN, "ledger": SHARED, "preview": OWN, "status": OWN},
    "Seldom needed": {
        "backups": OWN,
        "restore": OWN,
        "export": OWN,
        "statusline": SHARED,
        "completion": OWN,
    },
}
COMMANDS = {name: package for group in GROUPS.values() for name, package in group.items()}
# These commands do not depend on the installed hooks, so they never warn that those are outdated.
APART_FROM_HOOKS = (
    "setup", "uninstall", "doctor", "export", "preview", "statusline", "backups", "restore",
    "completion",
)  # fmt: skip
ABOUT = "Gives coding agents a sense of time."
MORE_HELP = "`timeaware` alone says how things stand.\n`timeaware COMMAND --help` has examples."


def build_parser(asked: str = "") -> argparse.ArgumentParser:
    """A parser that loads only the command asked for, since imports take most of a run."""
    names = [asked] if asked in COMMANDS and asked != "completion" else list(COMMANDS)
    commands = {name: import_module(f"{COMMANDS[name]}.{name}") for name in names}
    parser = command_line.parser_for(commands, "timeaware", ABOUT)
    parser.add_argument("--version", action="version", version=f"timeaware {__version__}")
    parser.set_defaults(install=paths.SYSTEM_INSTALL, parser=parser, run=_show_overview)
    parser.set_defaults(with_learn_advice=_with_learn_advice)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else arguments
    asked = words[0] if words else ""
    if asked in ("-h", "--help", "help"):
        with output.forgiving():
            print(runnable(_help()), flush=True)
        return 0
    if asked and asked not in COMMANDS and not asked.startswith("-"):
        fix = f"{suggestion(asked, list(COMMANDS))}`timeaware --help` lists them."
        print(f"timeaware: there is no such command. {runnable(fix)}", file=sys.stderr)
        return 2
    if not asked or (asked in COMMANDS and asked not in APART_FROM_HOOKS):
        with output.forgiving():
            for notice in release.notices():
                print(f"timeaware: {runnable(notice)}", file=sys.stderr)
    return command_line.run(build_parser(asked), words)


def _help() -> str:
    blocks = ["usage: timeaware [COMMAND] [--version]", ABOUT]
    for title, group in GROUPS.items():
        about = {name: import_module(f"{group[name]}.{name}").__doc__ or "" for name in group}
        lines = [
            f"  {name:12}{text.partition('. ')[0].rstrip('.')}" for name, text in about.items()
        ]
        blocks.append("\n".join([f"{title}:", *lines]))
    return "\n\n".join([*blocks, MORE_HELP])


def _with_learn_advice(nothing_to_show: str) -> str:
    """Adds a pointer to `learn`, if an agent has past sessions that were never read."""
    from timeaware.learning import run, sources

    if not any(run.is_new(agent, paths.SYSTEM_INSTALL) for agent in sources.READERS):
        return nothing_to_show
    return runnable(f"{nothing_to_show}\nTo read your past sessions: timeaware learn")


def _show_overview(options: argparse.Namespace) -> int:
    from timeaware.commands import overview

    return overview.run(options.install)
