"""Show or change settings. At a terminal, with no key, it is a menu."""

import argparse

from timeaware import resources
from timeaware.runtime import settings
from timeaware.runtime.commands import config
from timeaware.runtime.settings import editing
from timeaware.terminal import at_terminal, wrap

EXAMPLES = config.EXAMPLES
add_arguments = config.add_arguments


def run(options: argparse.Namespace) -> int:
    if options.agent:
        resources.known_agent(options.agent)
    if options.words or options.json or options.unset or not at_terminal():
        return config.run(options)
    _menu(options.agent)
    return 0


def _menu(agent: str) -> None:
    from timeaware.ui import settings_menu

    for problem in editing.problems(settings.load(agent)):
        print(wrap(f"Ignored: {problem}"))
    name = ""
    while change := settings_menu.ask_change(settings.load(agent), agent, start=name):
        name, typed = change
        editing.update({name: editing.checked(name, typed)[1] if typed else None}, agent)
        print(settings_menu.now_in_force(settings.load(agent), name))
