"""Where a person can find the agent that ran this hook."""

from __future__ import annotations

import os
import re
import sys

from ..core.event import Event


def of(event: Event) -> str:
    """`tmux %3`, `pts/4` or nothing. A daemon's environment is that of some earlier terminal."""
    if not event.process:
        return ""
    pane = os.environ.get("TMUX_PANE", "")
    in_tmux = f"tmux {pane}" if re.fullmatch(r"%\d{1,9}", pane) else ""
    if sys.platform != "linux":
        return in_tmux
    device = os.path.realpath(f"/proc/{event.process}/fd/0")
    if not re.fullmatch(r"/dev/(pts/|tty)\d+", device):
        return ""
    return in_tmux or device.removeprefix("/dev/")
