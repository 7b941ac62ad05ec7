"""The launcher's own command line."""

from __future__ import annotations

import io
import os
from contextlib import redirect_stderr, redirect_stdout, suppress

from .. import LAUNCHER_COMMANDS
from ..base import command_line


def main(arguments: list[str], install: str) -> int:
    commands = {name: __import__(name, globals(), level=1) for name in LAUNCHER_COMMANDS}
    parser = command_line.parser_for(commands, "timeaware-hook", "The hook that agents call.")
    parser.set_defaults(install=install, with_learn_advice=str)  # The launcher cannot learn.
    launcher = os.path.join(install, parser.prog + (".cmd" if os.name == "nt" else ""))
    return command_line.run(parser, arguments, launcher)


def capture(arguments: list[str], install: str) -> str:
    """A command's output, for a shim's slash command. Its words never pass through a shell."""
    output = io.StringIO()
    with redirect_stdout(output), redirect_stderr(output), suppress(SystemExit):
        main(arguments, install)
    return output.getvalue().rstrip()
