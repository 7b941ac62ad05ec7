"""Print our entries for configs that another tool manages. It writes nothing."""

import argparse

from . import flags

EXAMPLES = """
  timeaware export claude   the entries to paste, and the files that setup drops
  timeaware export --json   the same for a program, with those files' text
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add(parser, "AGENT", "--scope", "--json")


def run(options: argparse.Namespace) -> int:
    from timeaware.install import export, request
    from timeaware.runtime.base.errors import TimeawareError
    from timeaware.ui import exported

    from . import flow

    with flow.errors_as_json(options):
        wanted = request.from_options(options, read_only=True)
        exports = export.of(wanted)
        if not exports:
            raise TimeawareError("no agent was found", "Name one: timeaware export claude")
    render = exported.as_json if options.json else exported.as_text
    print(render(exports, wanted.target))
    return 0
