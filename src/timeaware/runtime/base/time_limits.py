"""Time limits for whatever may hang, such as a pipe left open or a dead network folder.

They use threads, since Windows has no alarm signal and some waits ignore one.
"""

from __future__ import annotations

import _thread
import os
import time
from collections.abc import Callable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    Result = TypeVar("Result")


def exit_after(seconds: float) -> None:
    """Ends this process with exit code 0 after so many seconds, whatever it is doing."""

    def wait_and_exit() -> None:
        time.sleep(seconds)
        os._exit(0)

    _thread.start_new_thread(wait_and_exit, ())


def within(seconds: float, action: Callable[[], Result]) -> Result:
    """The action's result, or TimeoutError. A late action runs on, so it must only read."""
    results: list[Result] = []
    errors: list[Exception] = []
    running = _thread.allocate_lock()

    def run() -> None:
        try:
            results.append(action())
        except Exception as error:
            errors.append(error)
        running.release()

    running.acquire()
    _thread.start_new_thread(run, ())
    if not running.acquire(timeout=seconds):
        raise TimeoutError
    if errors:
        raise errors[0]
    return results[0]
