"""A progress bar, for work that turns out to be long."""

import sys
import threading
from collections.abc import Generator, Iterable, Sequence
from contextlib import AbstractContextManager, closing
from typing import TypeVar

Item = TypeVar("Item")
PATIENCE = 0.5  # seconds


def with_progress(items: Sequence[Item], label: str) -> AbstractContextManager[Iterable[Item]]:
    """Gives the items. At a terminal, a slow run shows a bar on stderr until the block ends."""
    return closing(_counted(items, label))


def _counted(items: Sequence[Item], label: str) -> Generator[Item, None, None]:
    if not sys.stderr.isatty():
        yield from items
        return
    done, is_over = 0, threading.Event()

    def show() -> None:
        if is_over.wait(PATIENCE):
            return
        from rich.console import Console
        from rich.progress import Progress, TimeElapsedColumn

        parts = *Progress.get_default_columns()[:3], TimeElapsedColumn()
        with Progress(*parts, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(label, total=len(items), completed=done)
            while not is_over.wait(0.1):
                bar.update(task, completed=done)

    # The bar is drawn from a thread, since a single item may take long.
    bar_thread = threading.Thread(target=show, daemon=True)
    bar_thread.start()
    try:
        for item in items:
            yield item
            done += 1
    finally:
        is_over.set()
        bar_thread.join()
