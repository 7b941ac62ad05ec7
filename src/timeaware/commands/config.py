"""Show or change settings. At a terminal, with no key, it is a menu."""

import argparse

from timeaware import resources
from timeaware.runtime.base.errors import TimeawareError, usage_error
from timeaware.runtime.commands import config
from timeaware.terminal import at_terminal, wrap

from . import flags

EXAMPLES = config.EXAMPLES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    config.add_arguments(parser)
    flags.add(parser, "--root")


def run(options: argparse.Namespace) -> int:
    if options.agent:
        resources.known_agent(options.agent)
    if options.root:
        options.machine_file = _in_image(options)
    if options.words or options.json or options.unset or not at_terminal():
        return config.run(options)
    _menu(options)
    return 0


def _in_image(options: argparse.Namespace) -> str:
    from timeaware.install.machine import Machine, Target

    if not options.scope:
        raise usage_error("--root moves only machine-wide files", "Add --scope system.")
    target = Target(Machine.current(options.root), "system")
    target.check_inside(target.settings)
    return str(target.settings)


def _menu(options: argparse.Namespace) -> None:
    from timeaware.install.finding import in_settings
    from timeaware.ui import settings_menu

    for problem in in_settings(config.current(options)):
        print(wrap(str(problem)))
    name = ""
    while change := settings_menu.ask_change(config.current(options), options.agent, start=name):
        name, typed = change
        try:
            if typed:
                config.assign(options, name, typed)
            else:
                config.unset(options, name)
            print(settings_menu.now_in_force(config.current(options), name))
        except TimeawareError as error:
            print(wrap(f"Not changed: {error}"))
