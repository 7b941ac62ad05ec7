"""The flags that several commands share."""

import argparse

from timeaware import resources

SWITCHES = {
    "--dry-run": "show the changes and write nothing",
    "--yes": "do not ask",
    "--json": "print one JSON object, and never ask",
    "--force": "also take files of ours that were edited",
}


def add(parser: argparse.ArgumentParser, *names: str) -> None:
    for name in names:
        if name == "AGENT":
            parser.add_argument(
                "words", metavar="AGENT", nargs="*", help=", ".join(resources.agent_ids())
            )
        elif name == "--scope":
            parser.add_argument(name, choices=("user", "project", "system"), help="default: user")
        elif name == "--root":
            parser.add_argument(name, metavar="DIR", help="put machine-wide files under DIR")
        else:
            parser.add_argument(name, action="store_true", help=SWITCHES[name])
