"""Show whether each agent is set up. Exits 3 if setup has work to do."""

import argparse

from . import flags

EXAMPLES = """
  timeaware status                         every agent found here
  timeaware status --policy p.toml --json  does this host comply?
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add(parser, "AGENT", "--scope", "--json", "--root")
    parser.add_argument("--policy", metavar="FILE.toml", help="list any drift from it; - is stdin")


def run(options: argparse.Namespace) -> int:
    from timeaware.install import request, status
    from timeaware.install.agents import detect
    from timeaware.install.planning import plan
    from timeaware.ui import json_report, report

    from . import flow

    with flow.errors_as_json(options):
        planned = plan.setup(request.from_options(options, read_only=True))
        outcome = status.of_status(planned)
    if options.json:
        print(json_report.as_json(outcome))
    elif outcome.agents or outcome.warnings or planned.request.policy.path:
        print(report.status(outcome, planned))
    else:
        print(report.nothing_found(detect.searches(planned.request.target)))
    return outcome.exit_code
