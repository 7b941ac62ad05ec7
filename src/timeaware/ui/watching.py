"""Keeps a text on the screen, and up to date."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress

from rich.console import Console
from rich.live import Live
from rich.text import Text

from timeaware.runtime.base.errors import usage_error

EVERY = 1  # second


def keep_showing(text: Callable[[], str]) -> None:
    """Until Ctrl-C, which is the ordinary way out."""
    if not sys.stdout.isatty():
        raise usage_error("--watch needs a terminal", "In a script, use --json.")
    live = Live(console=Console(), screen=True, auto_refresh=False)
    with suppress(KeyboardInterrupt), live:
        while True:
            live.update(Text(text(), no_wrap=True, overflow="ellipsis"), refresh=True)
            time.sleep(EVERY)
