"""Show or change settings. At a terminal, with no key, it is a menu."""

import argparse

from timeaware import resources
from timeaware.runtime.commands import config
from timeaware.terminal import at_terminal

EXAMPLES = config.EXAMPLES
add_arguments = config.add_arguments


def run(options: argparse.Namespace) -> int:
    if options.agent:
        resources.known_agent(options.agent)
    if options.words or options.json or options.unset or not at_terminal():
        return config.run(options)
    from timeaware.ui import settings_menu

    settings_menu.run(options.agent)
    return 0
