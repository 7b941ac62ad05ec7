"""Put a backup back, after backing up what it replaces."""

import argparse

from timeaware.runtime.base.errors import TimeawareError, usage_error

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
    from timeaware.formats import line_masking
    from timeaware.install import apply
    from timeaware.install.change import Change, Role, read, why_unwritable
    from timeaware.install.machine import Machine
    from timeaware.install.records import backups
    from timeaware.ui import report

    from . import flow

    matching = [
        backup for backup in backups.listed(Machine.current()) if backup.id.startswith(options.id)
    ]
    if len(matching) != 1:
        raise usage_error(
            f"{len(matching) or 'no'} backups match {options.id!r}",
            "`timeaware backups` lists them.",
        )
    (backup,) = matching
    backup.target.check_usable()
    backup.target.check_not_in_git(backup.path)
    before, after = read(backup.path), backup.copy.read_bytes()
    if before == after:
        print("The file is the same as that backup.")
        return 0
    if problem := why_unwritable(backup.path):
        raise TimeawareError(problem, f"The backup is at {backup.copy}.", backup.path)
    diff = line_masking.between(str(backup.path), before, after)
    change = Change(
        backup.path, before, after, Role.CONFIG, backup.mode, back_up=before is not None
    )
    print("\n".join(report.change_lines(change, diff)))
    if not options.dry_run:
        flow.confirm("Restore it?", options)
        with apply.exclusive(backup.target):
            apply.back_up(backup.target, change, "restore")
            apply.write(change)
        print("Restored." + " What it replaced is backed up." * change.back_up)
    return 0
