"""What the launcher's and the manager's command lines share."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from types import ModuleType

from . import advice, output
from .errors import TimeawareError, explained
from .table import printable


def parser_for(commands: dict[str, ModuleType], name: str, about: str) -> argparse.ArgumentParser:
    """Builds a parser from modules with a docstring, `EXAMPLES`, `add_arguments` and `run`."""
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        name, description=about, formatter_class=layout, allow_abbrev=False
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for command, module in commands.items():
        subparser = subparsers.add_parser(
            command,
            help=module.__doc__,
            description=module.__doc__,
            epilog="examples:" + module.EXAMPLES.replace("timeaware ", f"{name} "),
            formatter_class=layout,
            allow_abbrev=False,
        )
        module.add_arguments(subparser)
        subparser.set_defaults(run=module.run)
    return parser


def parse(parser: argparse.ArgumentParser, arguments: Sequence[str] | None) -> argparse.Namespace:
    """Words may follow a flag too, as in `setup claude --yes codex`, which argparse refuses."""
    options, rest = parser.parse_known_args(arguments)
    if rest and (not hasattr(options, "words") or any(word.startswith("-") for word in rest)):
        parser.error(f"unrecognized arguments: {printable(' '.join(rest))}")
    if rest:
        options.words = [*options.words, *rest]
    return options


def run(
    parser: argparse.ArgumentParser, arguments: Sequence[str] | None, launcher: str = ""
) -> int:
    """Run the chosen command, and turn what goes wrong into a message and an exit code."""
    with output.forgiving():
        try:
            return _run(parser, arguments)
        except KeyboardInterrupt:
            print("Stopped. It is safe to run this again.", file=sys.stderr)
            return 130
        except (TimeawareError, OSError) as caught:
            error = explained(caught)
            print(f"timeaware: {printable(advice.runnable(str(error), launcher))}", file=sys.stderr)
            return error.exit_code


def _run(parser: argparse.ArgumentParser, arguments: Sequence[str] | None) -> int:
    try:
        options = parse(parser, arguments)
        return int(options.run(options))
    finally:
        sys.stdout.flush()
