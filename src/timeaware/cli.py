"""The command line."""

import argparse
from collections.abc import Sequence

from timeaware import __version__
from timeaware.commands import (
    backups,
    completion,
    config,
    doctor,
    export,
    preview,
    report,
    restore,
    sessions,
    setup,
    status,
    timeline,
    uninstall,
)
from timeaware.runtime.base import paths
from timeaware.runtime.commands import deadline, durations, ledger, parsing, statusline

MODULES = (
    setup,
    status,
    doctor,
    config,
    export,
    preview,
    sessions,
    timeline,
    report,
    durations,
    ledger,
    deadline,
    statusline,
    uninstall,
    backups,
    restore,
    completion,
)
ABOUT = "Gives coding agents a sense of time."
EXAMPLES = """examples:
  timeaware setup             find the agents here and wire them up
  timeaware setup --dry-run   see the changes first
  timeaware doctor            why is my agent not told the time?
"""


def build_parser() -> argparse.ArgumentParser:
    commands = {module.__name__.rpartition(".")[2]: module for module in MODULES}
    parser = parsing.parser_for(commands, "timeaware", ABOUT)
    parser.epilog = EXAMPLES
    parser.add_argument("--version", action="version", version=f"timeaware {__version__}")
    parser.set_defaults(install=paths.SYSTEM_INSTALL, parser=parser, run=_show_help)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    return parsing.run(build_parser(), arguments)


def _show_help(options: argparse.Namespace) -> int:
    options.parser.print_help()
    return 0
