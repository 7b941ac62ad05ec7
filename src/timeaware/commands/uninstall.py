"""Take timeaware out of your agents, and change nothing else."""

import argparse

from . import flags

EXAMPLES = """
  timeaware uninstall                 from every agent
  timeaware uninstall codex           from one, which a later setup then skips
  timeaware uninstall --purge --yes   with settings, ledgers and backups
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add(parser, "AGENT", "--scope", "--dry-run", "--yes", "--json", "--force", "--root")
    parser.add_argument(
        "--purge", action="store_true", help="also delete settings, state and backups"
    )


def run(options: argparse.Namespace) -> int:
    from timeaware.install import request
    from timeaware.install.planning import plan

    from . import flow

    with flow.errors_as_json(options):
        wanted = request.from_options(options)
        return flow.carry_out(lambda: plan.uninstall(wanted), options)
