"""Show or change settings. A change holds from the next event."""

from __future__ import annotations

import argparse
import json
import os
import sys

from .. import settings
from ..base import paths
from ..base.errors import TooNew, usage_error
from ..base.table import printable, table
from ..sessions.lookup import check_agent
from ..sessions.lookup import working_folder as working_folder
from ..settings import editing, keys

ALERTS = [name for name in keys.KEYS if name.startswith("alert")]
OFTEN_CHANGED = ("enabled", "preset", "timezone", "gap", *ALERTS, "ledger", "retention")
VERBS_OF_OTHER_TOOLS = ("get", "set")
EXAMPLES = """
  timeaware config                              every setting and where it came from
  timeaware config interval 5m                  change one
  timeaware config --agent hermes preset gaps   change it for one agent
  timeaware config --unset interval             go back to the preset's value
  timeaware config --scope project gap 1h       for everyone who works on this project
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words", metavar="KEY [VALUE]", nargs="*", help="a setting, and its new value"
    )
    parser.add_argument("--agent", metavar="ID", type=str.lower, default="", help="for one agent")
    parser.add_argument(
        "--scope", choices=("user", "project", "system"), help="whose file; default: user"
    )
    parser.add_argument("--unset", action="store_true", help="remove that file's value for KEY")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(machine_file=None)


def run(options: argparse.Namespace) -> int:
    if not options.unset:
        check_agent(options.agent, options.install)
    key = _change(options)
    chosen = current(options)
    for problem in editing.problems(chosen):
        if isinstance(problem, TooNew) and chosen.too_new:
            raise problem
        what = "ignored: " if problem in chosen.refused else ""
        then = "" if what else f" {editing.consequence(chosen)}"
        print(printable(f"timeaware: {what}{problem}{then}"), file=sys.stderr)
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


def current(options: argparse.Namespace) -> settings.Settings:
    """The settings in force here or, with a scope, those that its file and lower ones give."""
    if not options.scope:
        return settings.load(options.agent, options.install, working_folder())
    own = {"machine": _file_of("system", options)}
    if options.scope != "system":
        own["user"] = _file_of("user", options)
    team = _file_of("project", options) if options.scope == "project" else ""
    return settings.from_files(own, options.agent, team)


def assign(options: argparse.Namespace, typed: str, given: str) -> None:
    scope, key = options.scope or "user", editing.known_key(typed)
    if scope != "system" and current(options).sources[key] == settings.LOCKED:
        raise editing.locked_error(key, _file_of("system", options))
    values = dict([editing.checked(key, given)])
    editing.update(_file_of(scope, options), scope, values, options.agent)


def unset(options: argparse.Namespace, typed: str) -> str:
    scope = options.scope or "user"
    return editing.unset(_file_of(scope, options), scope, typed, options.agent)


def shown(chosen: settings.Settings, name: str) -> str:
    value = keys.stored(getattr(chosen, name))
    return value if isinstance(value, str) else json.dumps(value)


def in_order() -> list[str]:
    return [*OFTEN_CHANGED, *(name for name in keys.KEYS if name not in OFTEN_CHANGED)]


def overview(chosen: settings.Settings) -> str:
    rows = [(name, shown(chosen, name), chosen.sources[name]) for name in in_order()]
    head, *lines = table([("SETTING", "VALUE", "SET BY"), *rows]).split("\n")
    lines.insert(len(OFTEN_CHANGED), "\nSeldom changed:")
    return "\n".join([head, *lines])


def _file_of(scope: str, options: argparse.Namespace) -> str:
    if scope == "system":
        return options.machine_file or paths.machine_settings(options.install)
    if scope == "user":
        return paths.user_settings()
    path = settings.team_file(working_folder())
    if not path or os.path.realpath(os.path.dirname(path)) == os.path.realpath(paths.home()):
        raise usage_error("this folder is not a project", "Run this inside a project.")
    return path


def _change(options: argparse.Namespace) -> str | None:
    """Make the change that the words ask for, if any, and return their key."""
    if len(options.words) == 1 and "=" in options.words[0]:
        options.words = options.words[0].split("=", 1)
    if options.unset and len(options.words) != 1:
        raise usage_error("--unset takes a key and no value", "Try: config --unset interval")
    if not options.words:
        return None
    typed, *value = options.words
    if typed in VERBS_OF_OTHER_TOOLS:
        fix = "Leave it out: `config gap` shows one, and `config gap 1h` changes it."
        raise usage_error(f"{typed!r} is no setting", fix)
    if options.unset:
        return unset(options, typed)
    if value:
        assign(options, typed, " ".join(value))
    return editing.known_key(typed)
