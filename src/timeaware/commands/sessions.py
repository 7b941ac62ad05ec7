"""List recent sessions of every agent, and see which is stuck."""

import argparse
import json

from timeaware.runtime.base.durations import DAY
from timeaware.runtime.commands import parsing

from . import flags

EXAMPLES = """
  timeaware sessions              the last day
  timeaware sessions --since 7d   the last week
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--since", metavar="1d", type=parsing.duration, default=DAY, help="how far back"
    )
    flags.add(parser, "--json")


def run(options: argparse.Namespace) -> int:
    from timeaware.views import sessions

    rows = sessions.recent(options.install, options.since)
    print(
        json.dumps({"schema": 1, "sessions": rows}, indent=2)
        if options.json
        else sessions.as_text(rows)
    )
    return 0
