"""The command line."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from timeaware import __version__
from timeaware.install import release
from timeaware.runtime.base import paths
from timeaware.runtime.commands import output, parsing

OWN, SHARED = "timeaware.commands", "timeaware.runtime.commands"
COMMANDS = {
    "setup": OWN,
    "learn": OWN,
    "status": OWN,
    "doctor": OWN,
    "config": OWN,
    "export": OWN,
    "preview": OWN,
    "sessions": OWN,
    "timeline": OWN,
    "report": OWN,
    "durations": SHARED,
    "ledger": SHARED,
    "deadline": SHARED,
    "statusline": SHARED,
    "uninstall": OWN,
    "backups": OWN,
    "restore": OWN,
    "completion": OWN,
}
# Every other command shows what the hooks recorded, or sets what they are to follow.
APART_FROM_HOOKS = (
    "setup", "uninstall", "doctor", "export", "preview", "statusline", "backups", "restore",
    "completion",
)  # fmt: skip
ABOUT = "Gives coding agents a sense of time."
EXAMPLES = """examples:
  timeaware setup             find the agents here and wire them up
  timeaware setup --dry-run   see the changes first
  timeaware doctor            why is my agent not told the time?
"""


def build_parser(asked: str = "") -> argparse.ArgumentParser:
    """Imports take most of a run, so a command is loaded alone unless it lists the others."""
    names = [asked] if asked in COMMANDS and asked != "completion" else list(COMMANDS)
    commands = {name: import_module(f"{COMMANDS[name]}.{name}") for name in names}
    parser = parsing.parser_for(commands, "timeaware", ABOUT)
    parser.epilog = EXAMPLES
    parser.add_argument("--version", action="version", version=f"timeaware {__version__}")
    parser.set_defaults(install=paths.SYSTEM_INSTALL, parser=parser, run=_show_help)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else arguments
    asked = words[0] if words else ""
    if asked in COMMANDS and asked not in APART_FROM_HOOKS:
        with output.forgiving():
            for notice in release.notices():
                print(f"timeaware: {notice}", file=sys.stderr)
    return parsing.run(build_parser(asked), words)


def _show_help(options: argparse.Namespace) -> int:
    options.parser.print_help()
    return 0
