"""Whether an agent's process still runs."""

from __future__ import annotations

import os
import sys


def place() -> str:
    """Where a process id means this process: machines and containers may share one home."""
    if sys.platform == "win32":
        return ""
    namespace = "/proc/self/ns/pid"
    return os.uname().nodename + (os.readlink(namespace) if os.path.islink(namespace) else "")


def is_gone(process_id: int, seen_in: str) -> bool:
    """False where it is not known. On Windows, asking would send the process a Ctrl-C."""
    if not seen_in or seen_in != place():
        return False
    try:
        os.kill(process_id, 0)
    except ProcessLookupError:
        return True
    except PermissionError:
        pass  # A sandbox may forbid the question.
    return False
