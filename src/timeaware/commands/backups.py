"""List or delete the copies of your configs that setup made."""

import argparse
import json

from . import flags

EXAMPLES = """
  timeaware backups            newest first
  timeaware backups --json     for a script
  timeaware backups --delete   all of them, and nothing else
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--delete", action="store_true", help="delete the backups of one scope")
    flags.add(parser, "--scope", "--dry-run", "--yes", "--json", "--root")


def run(options: argparse.Namespace) -> int:
    from timeaware.install.machine import Machine
    from timeaware.install.records import backups
    from timeaware.terminal import columns, tilde

    if options.delete:
        return _delete(options)
    found = backups.listed(Machine.current(options.root))
    if options.scope:
        found = [each for each in found if each.target.is_system == (options.scope == "system")]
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
        print(columns([("ID", "BEFORE", "FILE"), *rows]))
    else:
        print("There are no backups. One is made before a config is changed.")
    return 0


def _delete(options: argparse.Namespace) -> int:
    from timeaware.install import restore
    from timeaware.install.machine import Machine, Target
    from timeaware.install.records import backups
    from timeaware.terminal import count, wrap

    from . import flow

    target = Target(Machine.current(options.root), options.scope or "user")
    with flow.errors_as_json(options):
        target.check_usable()
        paths = [change.path for change in backups.deletions(target)]
        what = f"{count(len({path.stem for path in paths}), 'backup')} in {target.backups}"
        if paths and not options.dry_run:
            flow.confirm(f"Delete {what}?", options)
            restore.delete_backups(target)
    if options.json:
        found = {"schema": 1, "dry_run": options.dry_run, "deleted": list(map(str, paths))}
        print(json.dumps(found, indent=2))
    else:
        print(wrap(f"{'This would delete' if options.dry_run else 'Deleted'} {what}."))
    return 0
