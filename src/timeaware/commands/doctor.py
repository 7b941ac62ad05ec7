"""Find out why an agent is not being told the time."""

import argparse

from . import flags

EXAMPLES = """
  timeaware doctor         check every agent
  timeaware doctor codex   check one
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add(parser, "AGENT", "--scope", "--json")


def run(options: argparse.Namespace) -> int:
    from timeaware.health import checkup
    from timeaware.install import request
    from timeaware.ui import diagnosis

    from . import flow

    with flow.errors_as_json(options):
        found = checkup.run(
            request.from_options(options, read_only=True), every_scope=not options.scope
        )
    print(diagnosis.as_json(found) if options.json else diagnosis.as_text(found))
    return found.exit_code
