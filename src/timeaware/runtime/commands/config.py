"""Show or change settings. A change holds from the next event."""

from __future__ import annotations

import argparse
import json
import sys

from .. import settings
from ..base.errors import TooNew, usage_error
from ..settings import editing, keys
from .table import printable, table

EXAMPLES = """
  timeaware config                              every setting and where it came from
  timeaware config interval 5m                  change one
  timeaware config --agent hermes preset gaps   change it for one agent
  timeaware config --unset interval             go back to the preset's value
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words", metavar="KEY [VALUE]", nargs="*", help="a setting, and its new value"
    )
    parser.add_argument("--agent", metavar="ID", type=str.lower, default="", help="for one agent")
    parser.add_argument("--unset", action="store_true", help="remove your value for KEY")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(options: argparse.Namespace) -> int:
    key = _change(options)
    chosen = settings.load(options.agent, options.install)
    for problem in editing.problems(chosen):
        if isinstance(problem, TooNew):
            raise problem
        print(f"timeaware: ignored: {printable(str(problem))}", file=sys.stderr)
    names = [name for name in keys.KEYS if key in (None, name)]
    if options.json:
        values = {
            n: {"value": keys.stored(getattr(chosen, n)), "source": chosen.sources[n]}
            for n in names
        }
        print(json.dumps({"schema": 1, "settings": values}, indent=2))
    elif options.unset or options.words[1:]:
        for name in names:
            print(printable(f"{name} = {shown(chosen, name)} ({chosen.sources[name]})"))
    else:
        print(printable(shown(chosen, key)) if key else overview(chosen))
    return 0


def shown(chosen: settings.Settings, name: str) -> str:
    value = keys.stored(getattr(chosen, name))
    return value if isinstance(value, str) else json.dumps(value)


def overview(chosen: settings.Settings) -> str:
    rows = [(name, shown(chosen, name), chosen.sources[name]) for name in keys.KEYS]
    return table([("SETTING", "VALUE", "FROM"), *rows])


def _change(options: argparse.Namespace) -> str | None:
    """Make the change that the words ask for, if any, and return their key."""
    if len(options.words) == 1 and "=" in options.words[0]:
        options.words = options.words[0].split("=", 1)
    if options.unset and len(options.words) != 1:
        raise usage_error("--unset takes a key and no value", "Try: config --unset interval")
    if not options.words:
        return None
    typed, *value = options.words
    if options.unset:
        return editing.unset(typed, options.agent)
    if value:
        editing.update(dict([editing.checked(typed, " ".join(value))]), options.agent)
    return editing.known_key(typed)
