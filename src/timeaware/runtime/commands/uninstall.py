"""Say how to remove timeaware. The launcher cannot edit an agent's config."""

from __future__ import annotations

import argparse
import os

from ..base import paths
from ..base.errors import TimeawareError

EXAMPLES = """
  timeaware uninstall   after the package has gone
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Accepts the real command's flags, so that whoever types them gets the advice."""
    parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    for name in "--scope", "--root":
        parser.add_argument(name, help=argparse.SUPPRESS)
    for name in "--yes", "--purge", "--dry-run", "--json", "--force":
        parser.add_argument(name, action="store_true", help=argparse.SUPPRESS)


def run(options: argparse.Namespace) -> int:
    script = os.path.join(options.install, "archive.sh")
    if os.path.exists(script):
        fix = f"It came as an archive, so run as root: sh {script} remove"
    else:
        is_users = options.install.replace(os.sep, "/").endswith(paths.USER_INSTALL)
        command = "timeaware uninstall" + ("" if is_users else " --scope system")
        fix = f"Install the package again, in any environment, and run: {command}"
    raise TimeawareError("nothing was removed, since this is only the hook", fix)
