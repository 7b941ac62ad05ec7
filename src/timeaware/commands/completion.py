"""Print a shell completion script."""

import argparse

from timeaware import resources
from timeaware.runtime.settings.keys import KEYS

EXAMPLES = """
  eval "$(timeaware completion bash)"                in ~/.bashrc
  timeaware completion zsh > ~/.zfunc/_timeaware     with ~/.zfunc in fpath
  timeaware completion fish | source                 in config.fish
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"), help="the shell to complete in")


def run(options: argparse.Namespace) -> int:
    import shtab

    # Not given to argparse itself, whose own errors would replace our suggestions.
    words = {
        "AGENT": resources.agent_ids(),
        "KEY [VALUE]": list(KEYS),
        "--agent": resources.agent_ids(),
    }
    (commands,) = (a.choices for a in options.parser._actions if isinstance(a.choices, dict))
    for action in (action for command in commands.values() for action in command._actions):
        action.choices = words.get(
            next(iter(action.option_strings), action.metavar), action.choices
        )
    print(shtab.complete(options.parser, options.shell))
    return 0
