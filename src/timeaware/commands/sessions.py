"""List recent sessions of every agent, and see which needs you."""

import argparse
import json

from timeaware.runtime.base.durations import DAY
from timeaware.runtime.base.errors import usage_error
from timeaware.runtime.commands import lookup, parsing

from . import flags

EXAMPLES = """
  timeaware sessions                    the last day, those that need you first
  timeaware sessions --watch            keep it on screen
  timeaware sessions --since 7d --all   the last week, with those that ended
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--since", metavar="1d", type=parsing.duration, default=DAY, help="how far back")
    add("--all", action="store_true", help="also list sessions that have ended")
    add("--watch", action="store_true", help="keep the table up to date, until Ctrl-C")
    flags.add(parser, "--json")


def run(options: argparse.Namespace) -> int:
    from timeaware.views import sessions

    def table() -> str:
        rows = sessions.recent(options.install, options.since)
        return sessions.as_text(rows, with_ended=options.all)

    if options.json and options.watch:
        raise usage_error("--watch is for people, and --json for programs", "Leave one out.")
    lookup.warn_of_slips(options.install)
    if options.json:
        rows = [vars(row) for row in sessions.recent(options.install, options.since)]
        print(json.dumps({"schema": 1, "sessions": rows}, indent=2))
    elif options.watch:
        from timeaware.ui import watching

        watching.keep_showing(table)
    else:
        print(table())
    return 0
