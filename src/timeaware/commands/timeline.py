"""Show a session as it happened, and where its time went."""

import argparse
import os
from pathlib import Path

from timeaware.runtime import settings
from timeaware.runtime.base.errors import TimeawareError
from timeaware.runtime.base.table import printable
from timeaware.runtime.sessions import lookup
from timeaware.runtime.when import since

EXAMPLES = """
  timeaware timeline                      the newest session in this folder
  timeaware timeline --session 3f2a9c     one from `timeaware sessions`
  timeaware timeline --html session.html  as a page with a chart
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--session", metavar="ID", help="its id, or the start of it")
    parser.add_argument("--since", metavar="1d", help=since.HELP)
    parser.add_argument("--html", metavar="FILE", type=Path, help="write a self-contained page")


def run(options: argparse.Namespace) -> int:
    from timeaware.views import timeline, timeline_page, timeline_text

    lookup.warn_of_slips(options.install)
    session = lookup.find(options.install, options.session, None)
    chosen = settings.load(session.agent if session else "", options.install)
    earliest = since.start(options.since, options.install)
    story = timeline.build(session.ledger.read(earliest) if session else [], chosen.gap)
    if not session or not story.entries:
        fix = options.with_learn_advice("`timeaware sessions` lists recent sessions.")
        raise TimeawareError("there is nothing to show yet", fix.replace("\n", " "))
    zone = lookup.zone_of(session, options.install)
    if options.html:
        Path(os.path.expanduser(options.html)).write_bytes(
            timeline_page.render(story, zone).encode()
        )
        print(printable(f"Wrote {options.html}"))
    else:
        print(timeline_text.render(story, zone))
    return 0
