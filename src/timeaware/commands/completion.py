"""Print a shell completion script."""

import argparse

from timeaware import resources
from timeaware.runtime.settings.keys import KEYS

# A line in a shell's startup file must do nothing once timeaware is gone.
EXAMPLES = """
  in ~/.bashrc:
    ! command -v timeaware >/dev/null || eval "$(timeaware completion bash)"
  in config.fish:
    not type -q timeaware; or timeaware completion fish | source
  once, with ~/.zfunc in fpath:
    timeaware completion zsh > ~/.zfunc/_timeaware
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"), help="the shell to complete in")


def run(options: argparse.Namespace) -> int:
    import shtab

    # The choices are set only here, since argparse's own errors would replace our suggestions.
    words = {
        "AGENT": resources.agent_ids(),
        "KEY [VALUE]": list(KEYS),
        "--agent": resources.agent_ids(),
    }
    (commands,) = (a.choices for a in options.parser._actions if isinstance(a.choices, dict))
    for command in commands.values():
        for action in command._actions:
            name = action.option_strings[0] if action.option_strings else action.metavar
            if name in words:
                action.choices = words[name]
    print(shtab.complete(options.parser, options.shell))
    return 0
