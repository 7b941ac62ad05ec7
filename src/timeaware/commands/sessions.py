"""See what every agent's sessions are doing, and which needs you."""

import argparse
import json
import shutil
import sys

from timeaware.runtime import settings
from timeaware.runtime.base import clock
from timeaware.runtime.base.errors import usage_error
from timeaware.runtime.sessions import lookup
from timeaware.runtime.when import since

from . import flags

EXAMPLES = """
  timeaware sessions                    the last day, those that need you first
  timeaware sessions --watch            keep it on screen, and call you when one does
  timeaware sessions --test-alert       see how you would be called
  timeaware sessions --since 7d --all   the last week, with those that ended
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--since", metavar="1d", default="1d", help=since.HELP)
    add("--all", action="store_true", help="also list sessions that have ended")
    add("--watch", action="store_true", help="keep the table up to date and send alerts")
    add("--test-alert", action="store_true", help="send one alert now")
    flags.add(parser, "--json")


def run(options: argparse.Namespace) -> int:
    from timeaware.runtime.sessions import session_rows, session_table

    def read() -> list[session_rows.Row]:
        length = since.seconds_back(options.since, options.install, clock.now())
        return session_rows.read(options.install, length)

    if options.json and (options.watch or options.test_alert):
        flag = "--watch" if options.watch else "--test-alert"
        raise usage_error(f"{flag} is for people, and --json for programs", "Leave one out.")
    lookup.warn_of_slips(options.install)
    if options.test_alert:
        from timeaware.ui import ringing

        ringing.send_test_alert(settings.load("", options.install))  # with no project's file
    if options.watch:
        from timeaware.ui import watching

        watching.keep_showing(read, options.install, with_ended=options.all)
    elif options.json:
        print(json.dumps({"schema": 1, "sessions": list(map(vars, read()))}, indent=2))
    elif not options.test_alert:
        cells = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
        text = session_table.as_text(rows := read(), with_ended=options.all, cells=cells)
        print(text if rows else options.with_learn_advice(text))
    return 0
