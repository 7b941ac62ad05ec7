"""Where a person can find the agent that ran this hook."""

from __future__ import annotations

import os
import sys

from ..core.event import Event
from . import shared_server


def of(event: Event) -> str:
    """`tmux %3`, `pts/4` or nothing. A daemon's environment is that of some earlier terminal."""
    if not event.process:
        return ""
    pane = os.environ.get("TMUX_PANE", "")
    in_tmux = f"tmux {pane}" if pane[:1] == "%" and pane[1:].isdecimal() and len(pane) <= 10 else ""
    if sys.platform != "linux":
        return "" if in_tmux and shared_server.has_foreign_variables(event) else in_tmux
    device = os.path.realpath(f"/proc/{event.process}/fd/0")
    if device.rstrip("0123456789") not in ("/dev/pts/", "/dev/tty") or not device[-1].isdigit():
        return ""
    return in_tmux or device.removeprefix("/dev/")
