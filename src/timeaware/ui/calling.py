"""Alerts the person: by the terminal's bell, a notification, and their `alert_command`."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping

from timeaware.runtime.base.table import printable
from timeaware.views.alerts import Alert

BELL, ESCAPE = "\a", "\x1b"
END = f"{ESCAPE}\\"
LONGEST_COMMAND = 30  # seconds


def ring(alert: Alert) -> None:
    sys.stdout.write(sequences(alert.message, os.environ))
    sys.stdout.flush()


def sequences(message: str, environ: Mapping[str, str]) -> str:
    """The bell and a notification, in one form only: some terminals would show both forms."""
    terminal = environ.get("TERM", "")
    has_titles = "VTE_VERSION" in environ or terminal.startswith(("foot", "rxvt"))
    form = "777;notify;timeaware" if has_titles else "9"
    notification = f"{ESCAPE}]{form};{printable(message)}{END}"
    # Over ssh, only TERM shows that the session runs inside tmux.
    if "TMUX" in environ or terminal.startswith("tmux"):
        notification = f"{ESCAPE}Ptmux;{notification.replace(ESCAPE, ESCAPE * 2)}{END}"
    return BELL + notification


def run(command: list[str], alert: Alert) -> str:
    """Runs the person's `alert_command`. Returns what went wrong, or an empty string."""
    facts = {"schema": 1, "alert": alert.kind, "message": alert.message, "session": alert.session}
    try:
        code = subprocess.run(
            [*command, alert.message],
            input=json.dumps(facts).encode() + b"\n",
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=LONGEST_COMMAND,
            check=False,
        ).returncode
        problem = f"exited with {code}" if code else ""
    except subprocess.TimeoutExpired:
        problem = f"was stopped after {LONGEST_COMMAND}s"
    except OSError as error:
        problem = f"could not be run ({error.strerror})"
    return problem and printable(f"alert_command: {command[0]} {problem}")
