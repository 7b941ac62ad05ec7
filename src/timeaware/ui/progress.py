"""A progress bar, for work that turns out to be long."""

import sys
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
PATIENCE = 0.5  # seconds


def with_progress(items: Sequence[Item], label: str) -> Iterator[Item]:
    """Only at a terminal, and on stderr, which it leaves as it was."""
    started = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - started > PATIENCE and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import track

            rest, console = items[done:], Console(stderr=True)
            yield from track(rest, label, len(items), done, console=console, transient=True)
            return
        yield item
