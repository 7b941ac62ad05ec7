"""List the copies of your configs made before each change."""

import argparse
import json

from timeaware.runtime.commands.table import table

from . import flags

EXAMPLES = """
  timeaware backups          newest first
  timeaware backups --json   for a script
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add(parser, "--json")


def run(options: argparse.Namespace) -> int:
    from timeaware.install.machine import Machine
    from timeaware.install.records import backups
    from timeaware.terminal import tilde

    found = backups.listed(Machine.current())
    if options.json:
        listed = [
            {
                "id": b.id,
                "path": str(b.path),
                "created_at": b.created_at,
                "reason": b.reason,
                "copy": str(b.copy),
            }
            for b in found
        ]
        print(json.dumps({"schema": 1, "backups": listed}, indent=2))
    elif found:
        rows = [(b.id, b.reason, tilde(b.path)) for b in found]
        print(table([("ID", "BEFORE", "FILE"), *rows]))
    else:
        print("There are no backups. One is made before a config is changed.")
    return 0
