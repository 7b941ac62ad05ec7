"""Show where the time went, by project and by day."""

import argparse
import json
from pathlib import Path

from timeaware.runtime import settings
from timeaware.runtime.base import clock, command_line
from timeaware.runtime.base.durations import DAY
from timeaware.runtime.base.table import printable
from timeaware.runtime.sessions import lookup

from . import flags

EXAMPLES = """
  timeaware report                    the last week
  timeaware report --since 30d        the last month
  timeaware report --html week.html   as a page with charts
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--since", metavar="7d", type=command_line.duration, default=7 * DAY, help="how far back")
    add("--html", metavar="FILE", type=Path, help="write a self-contained page")
    flags.add(parser, "--json")


def run(options: argparse.Namespace) -> int:
    from timeaware.ui.progress import with_progress
    from timeaware.views import report, report_page, report_text

    lookup.warn_of_slips(options.install)
    chosen, now = settings.load("", options.install), clock.now()
    start = max(0, now - options.since)
    sessions = [session for used, session in lookup.known(options.install) if used >= start]
    reading = with_progress(sessions, "Reading sessions")
    found = report.build(reading, start, now, clock.Zone(chosen.timezone), chosen.gap)
    report.add_usual_times(found, options.install, now)
    if options.html:
        options.html.expanduser().write_bytes(report_page.render(found).encode())
    if options.json:
        print(json.dumps(report_text.as_json(found), indent=2))
    elif options.html:
        print(printable(f"Wrote {options.html}"))
    else:
        print(report_text.render(found))
    return 0
