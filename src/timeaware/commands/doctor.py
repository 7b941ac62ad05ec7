"""Find out why an agent is not being told the time."""

import argparse
import sys

from . import flags

EXAMPLES = """
  timeaware doctor          check every agent
  timeaware doctor codex    check one
  timeaware doctor --live   see the note in each agent's own request
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add(parser, "AGENT", "--scope", "--json")
    parser.add_argument(
        "--live", action="store_true", help="also run each agent once, against a scripted model"
    )


def run(options: argparse.Namespace) -> int:
    from timeaware.health import checkup
    from timeaware.install import request
    from timeaware.ui import diagnosis

    from . import flow

    def announce(agent: str) -> None:
        print(diagnosis.starting(agent), end="\n\n", file=sys.stderr, flush=True)

    with flow.errors_as_json(options):
        found = checkup.run(
            request.from_options(options, read_only=True),
            every_scope=not options.scope,
            go_live=announce if options.live else None,
        )
    print(diagnosis.as_json(found) if options.json else diagnosis.as_text(found))
    return found.exit_code
