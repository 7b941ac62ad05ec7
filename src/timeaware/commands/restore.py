"""Put a backup back, after backing up what it replaces."""

import argparse

from . import flags

EXAMPLES = """
  timeaware restore 20261214-225003-1a2b3c --dry-run   see what would change
  timeaware restore 20261214-225003-1a2b3c             `timeaware backups` has the ids
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="from `timeaware backups`; its start is enough")
    flags.add(parser, "--dry-run", "--yes")
    parser.set_defaults(json=False)


def run(options: argparse.Namespace) -> int:
    from timeaware.formats import masking
    from timeaware.install import restore
    from timeaware.install.machine import Machine
    from timeaware.ui import report

    from . import flow

    backup = restore.find(Machine.current(), options.id)
    change = restore.plan(backup)
    if change is None:
        print("The file is the same as that backup.")
        return 0
    diff = masking.line_by_line(str(change.path), change.before, change.after or b"")
    print("\n".join(report.change_lines(change, diff)))
    if not options.dry_run:
        flow.confirm("Restore it?", options)
        restore.apply(backup, change)
        print("Restored. What it replaced is backed up." if change.back_up else "Restored.")
    return 0
