"""Keeps the sessions on the screen and up to date, and calls the person when one needs them."""

import gc
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from rich.console import Console
from rich.live import Live
from rich.text import Text

from timeaware.runtime.base.errors import usage_error
from timeaware.runtime.sessions import session_table
from timeaware.runtime.sessions.session_rows import Row
from timeaware.views import alerts

from . import calling

EVERY = 1  # second


def keep_showing(
    read: Callable[[], list[Row]], *, with_ended: bool, after: int | None, command: list[str]
) -> None:
    """Redraws the table each second until Ctrl-C."""
    if not sys.stdout.isatty():
        raise usage_error("--watch needs a terminal", "In a script, use --json.")
    console, caller = Console(), _Caller(command)
    live = Live(console=console, screen=True, auto_refresh=False, redirect_stdout=False)
    rows: list[Row] = []
    gc.enable()  # `main` turns the collector off, but a watch may run for days.
    with suppress(KeyboardInterrupt), live:
        while True:
            earlier, rows = rows, read()
            table = session_table.as_text(rows, with_ended=with_ended, cells=console.width)
            shown = "\n\n".join(filter(None, [caller.problem, table]))
            live.update(Text(shown, no_wrap=True, overflow="ellipsis"), refresh=True)
            for alert in alerts.between(earlier, rows, after):
                caller.call(alert)
            time.sleep(EVERY)


class _Caller:
    def __init__(self, command: list[str]) -> None:
        self._command = command
        self.problem = ""  # what went wrong in the alert command's last run

    def call(self, alert: alerts.Alert) -> None:
        calling.ring(alert)
        if self._command:
            threading.Thread(target=self._run, args=[alert], daemon=True).start()

    def _run(self, alert: alerts.Alert) -> None:
        self.problem = calling.run(self._command, alert)
