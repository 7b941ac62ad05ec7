"""Keeps the sessions on the screen and up to date, and calls the person when one needs them."""

import gc
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from prompt_toolkit.input import Input, create_input
from rich.console import Console
from rich.live import Live
from rich.text import Text

from timeaware.runtime import settings
from timeaware.runtime.alerts.caller import Caller
from timeaware.runtime.alerts.notifier import Notifier
from timeaware.runtime.base import clock
from timeaware.runtime.base.errors import usage_error
from timeaware.runtime.base.table import printable
from timeaware.runtime.sessions import session_table
from timeaware.runtime.sessions.session_rows import Row

from . import ringing

EVERY, KEYS_EVERY = 1, 0.05  # seconds
ALERTS_SHOWN = 3
QUIT = ("q", "Q", "\x03")


def keep_showing(read: Callable[[], list[Row]], install: str, *, with_ended: bool) -> None:
    """Runs until q or Ctrl-C."""
    if not sys.stdout.isatty():
        raise usage_error("--watch needs a terminal", "In a script, use --json.")
    console, watch, keyboard = Console(), _Watch(install), create_input(always_prefer_tty=True)
    live = Live(console=console, screen=True, auto_refresh=False, redirect_stdout=False)
    gc.enable()  # Other commands are over too soon to need it, but a watch may run for days.
    try:
        with suppress(KeyboardInterrupt), live, keyboard.raw_mode():
            while True:
                watch.call()
                rows = read()
                table = session_table.as_text(
                    rows, with_ended=with_ended, cells=console.width, with_keys=True
                )
                panes = session_table.panes_by_key(rows)
                shown = watch.around(table, has_panes=bool(panes))
                live.update(Text(shown, no_wrap=True, overflow="ellipsis"), refresh=True)
                if (key := _next_key(keyboard)) in QUIT:
                    return
                if key:
                    watch.refusal = _go_to(panes[key]) if key in panes else ""
    finally:
        watch.notifier.finish(patience=1)


class _Watch:
    def __init__(self, install: str) -> None:
        self._install, self._caller = install, Caller(install, is_watch=True)
        self._latest: deque[str] = deque(maxlen=ALERTS_SHOWN)
        self.notifier = Notifier(settings.load("", install).state_folder)
        self.refusal = ""  # why the last key led nowhere

    def call(self) -> None:
        self.notifier.poll()
        for alert in self._caller.due(settings.state_folders(self._install)):
            chosen = settings.load("", self._install)
            ringing.deliver(alert, chosen, self.notifier)
            at = clock.choose_zone(chosen.timezone).short(clock.now())
            self._latest.appendleft(f"{at}  {alert.message}")

    def around(self, table: str, *, has_panes: bool) -> str:
        keys = "A session's key goes to its pane, and q quits." if has_panes else "q quits."
        parts = [self.notifier.problem, self.refusal, "\n".join(self._latest), table, keys]
        return "\n\n".join(filter(None, parts))


def _next_key(keyboard: Input) -> str:
    """The next key, or "" once it is time for another reading."""
    until = time.monotonic() + EVERY
    while time.monotonic() < until:
        if pressed := keyboard.read_keys():
            return pressed[-1].data
        time.sleep(KEYS_EVERY)
    return ""


def _go_to(pane: str) -> str:
    """Returns what went wrong, if anything did."""
    try:
        command = ["tmux", "switch-client", "-t", pane]
        said = subprocess.run(command, capture_output=True, check=False).stderr
    except OSError as error:
        return f"tmux could not be run ({error.strerror})"
    return printable(f"tmux: {said.decode(errors='replace').strip()}") if said else ""
