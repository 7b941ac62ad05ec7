"""Show where the time went, and what is worth mending."""

import argparse
import json
import os
import shutil
from pathlib import Path

from timeaware.runtime.base import clock
from timeaware.runtime.base.table import printable
from timeaware.runtime.sessions import lookup
from timeaware.runtime.when import since

from . import flags

EXAMPLES = """
  timeaware report                           the last week
  timeaware report --since 30d               the last month
  timeaware report --project --since today   this project's day and tasks
  timeaware report --html week.html          as a page with charts
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--since", metavar="7d", default="7d", help=since.HELP)
    add(
        "--project", metavar="NAME", nargs="?", const=".", help="by name or folder; alone: this one"
    )
    add("--agent", metavar="ID", type=str.lower, help="only this agent's sessions")
    add("--all", action="store_true", help="every project and every day")
    add("--html", metavar="FILE", type=Path, help="write a self-contained page")
    flags.add(parser, "--json")


def run(options: argparse.Namespace) -> int:
    from timeaware.terminal import wrap
    from timeaware.ui.progress import with_progress
    from timeaware.views import report, report_json, report_page, report_text

    install, now = options.install, clock.now()
    lookup.warn_of_slips(install)
    lookup.check_agent(options.agent, install)
    length = since.seconds_back(options.since, install, now)
    found = report.build(install, length, now, options.agent, with_progress)
    if options.project is not None:
        found.narrow_to(options.project, install)
    if options.html:
        Path(os.path.expanduser(options.html)).write_bytes(report_page.render(found).encode())
    if options.json:
        print(json.dumps(report_json.as_json(found), indent=2))
    elif not found.projects:
        print(options.with_learn_advice(wrap(report_text.nothing(found))))
    elif not options.html:
        above_the_prompt = shutil.get_terminal_size().lines - 1
        print(report_text.render(found, None if options.all else above_the_prompt))
    if options.html and not options.json:
        print(printable(f"Wrote {options.html}"))
    return 0
