"""Wire timeaware into your agents. Run it again to upgrade."""

import argparse
from typing import TYPE_CHECKING

from timeaware.runtime import settings
from timeaware.runtime.base.errors import TimeawareError, usage_error

from . import flags

if TYPE_CHECKING:
    from timeaware.install.request import Request

EXAMPLES = """
  timeaware setup                             choose from the agents found here
  timeaware setup --dry-run                   see the changes first
  timeaware setup claude codex --yes --trust  for a script
  timeaware setup --set preset=sparse         with a setting
  timeaware setup --scope project             files that a team can commit
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add(parser, "AGENT", "--scope", "--dry-run", "--yes", "--json", "--force", "--root")
    add = parser.add_argument
    add(
        "--trust",
        action="store_true",
        default=None,
        help="approve our hooks, and no others, in Codex",
    )
    add(
        "--set", metavar="KEY=VALUE", action="append", default=[], help="a setting; may be repeated"
    )
    add("--policy", metavar="FILE.toml", help="take the choices from a file; - is stdin")
    add("--save-policy", metavar="FILE.toml", help="also write the choices to a file")
    add(
        "--prune",
        action=argparse.BooleanOptionalAction,
        help="remove the agents and settings that are not named",
    )
    add("--python", metavar="PATH", help="the interpreter that hooks run on")
    add(
        "--skill-only", action=argparse.BooleanOptionalAction, help="install the skill and no hooks"
    )
    add(
        "--status-line",
        action=argparse.BooleanOptionalAction,
        help="show the time and the time left in Claude Code, Copilot CLI and Pi",
    )
    add(
        "--alerts",
        action=argparse.BooleanOptionalAction,
        help="call you when a session needs you, with no watch open",
    )
    add(
        "--learn",
        action=argparse.BooleanOptionalAction,
        help="also learn from your agents' past sessions",
    )


def run(options: argparse.Namespace) -> int:
    from timeaware.install import request
    from timeaware.install.planning import plan

    from . import flow

    with flow.errors_as_json(options):
        wanted = request.from_options(options)
        if options.learn and wanted.target.is_system:
            fix = "Each user runs: timeaware learn"
            raise usage_error("--learn reads one person's sessions, not a machine's", fix)
        if flow.may_ask(options):
            from . import wizard

            wizard.complete(wanted)
        had_alerts = _has_alerts(wanted)
        code = flow.carry_out(lambda: plan.setup(wanted), options)
    is_at_hand = not (options.json or wanted.target.is_system or wanted.target.machine.root)
    if is_at_hand and not had_alerts and _has_alerts(wanted):
        _try_alerts(wanted)
    return code


def _has_alerts(wanted: "Request") -> bool:
    return settings.load("", str(wanted.target.install)).alerts


def _try_alerts(wanted: "Request") -> None:
    """Setup has done its work even if no alert arrives, so that does not fail it."""
    from timeaware.terminal import wrap
    from timeaware.ui import ringing

    print("\nAlerts are on.")
    try:
        ringing.send_test_alert(settings.load("", str(wanted.target.install)))
    except TimeawareError as error:
        print(wrap(f"The test alert failed: {error}"))
