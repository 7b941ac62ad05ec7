"""Calls the person from a terminal: by its bell, and by a notification in a form that it shows."""

import os
import sys
from collections.abc import Mapping
from typing import NamedTuple

from timeaware.runtime.alerts import routes
from timeaware.runtime.alerts.causes import TEST, Alert
from timeaware.runtime.alerts.notifier import Notifier
from timeaware.runtime.base.errors import TimeawareError, usage_error
from timeaware.runtime.base.table import printable
from timeaware.runtime.settings import Settings
from timeaware.terminal import wrap

BELL, ESCAPE = "\a", "\x1b"
END = f"{ESCAPE}\\"
OSC_9, OSC_99, OSC_777 = "9;", "99;;", "777;notify;timeaware;"


class Terminal(NamedTuple):
    marks: tuple[str, ...]  # how one of its variables begins
    form: str  # how its notification begins, or "" if it shows none
    doubt: str = ""


# The first that fits counts. A terminal inherits the variables of the one that it was started from.
TERMINALS = (
    Terminal(("TERM_PROGRAM=vscode",), OSC_99, "VS Code shows it only if its settings allow."),
    Terminal(("TERM=xterm-kitty",), OSC_99),
    Terminal(("TERM=foot", "TERM=rxvt"), OSC_777),
    Terminal(("TERM_PROGRAM=iTerm", "TERM_PROGRAM=WezTerm", "TERM_PROGRAM=ghostty"), OSC_9),
    Terminal(("TERM=xterm-ghostty", "TERM=wezterm", "LC_TERMINAL=iTerm2"), OSC_9),
    Terminal(("TERM_PROGRAM=Apple_Terminal", "TERM=alacritty", "ALACRITTY_", "VTE_VERSION="), ""),
    Terminal(("KITTY_WINDOW_ID=",), OSC_99),
    Terminal(("KONSOLE_VERSION=",), OSC_777),
    Terminal(
        ("WT_SESSION=",),
        OSC_777,
        "Windows Terminal shows it only from 1.26 on, with compatibility.allowOSC777 turned on.",
    ),
)
UNKNOWN = Terminal((), OSC_9, "Whether this terminal shows it is not known.")
IN_TMUX = "tmux passes it on only with `set -g allow-passthrough all`."
HANDED_OVER = "The system took a test alert. If you saw none, check its notification settings."


def deliver(alert: Alert, chosen: Settings, notifier: Notifier) -> None:
    """Where the desktop can be notified, the terminal gets only the bell."""
    to_desktop = _goes_to_desktop(chosen)
    if sys.stdout.isatty():
        is_enough = to_desktop and not notifier.problem
        sys.stdout.write(BELL + ("" if is_enough else notification(alert.message, os.environ)))
        sys.stdout.flush()
    if to_desktop or chosen.alert_command:
        notifier.send(alert, chosen)


def send_test_alert(chosen: Settings) -> None:
    """Says what it did, and raises what went wrong."""
    obstacle = None if chosen.alert_command else routes.why_unreachable(chosen)
    if obstacle and not sys.stdout.isatty():
        raise usage_error(f"there is no terminal to ring, and {obstacle.problem}", obstacle.fix)
    notifier = Notifier(chosen.state_folder)
    deliver(TEST, chosen, notifier)
    if sys.stdout.isatty():
        print(wrap("Rang the bell." if _goes_to_desktop(chosen) else what_was_sent(os.environ)))
    notifier.finish()
    if notifier.problem:
        raise TimeawareError(notifier.problem, routes.fix_for_a_failure(chosen))
    if obstacle:
        print(wrap(f"Only a watch can call you, since {obstacle}"))
    else:
        print("Ran your alert_command." if chosen.alert_command else HANDED_OVER)


def notification(message: str, environ: Mapping[str, str]) -> str:
    """Only one form is sent, since a terminal that knows two would show two."""
    if not (form := _terminal(environ).form):
        return ""
    begun = f"{ESCAPE}]{form}{printable(message)}"
    if _is_in_tmux(environ):
        return f"{ESCAPE}Ptmux;{(begun + END).replace(ESCAPE, ESCAPE * 2)}{END}"
    if "STY" in environ or environ.get("TERM", "").startswith("screen"):
        return f"{ESCAPE}P{begun}{BELL}{END}"  # GNU screen would take an inner END for its own.
    return begun + END


def what_was_sent(environ: Mapping[str, str]) -> str:
    terminal = _terminal(environ)
    if not terminal.form:
        return "Rang the bell. This terminal shows no notifications."
    doubts = filter(None, [terminal.doubt, IN_TMUX if _is_in_tmux(environ) else ""])
    return " ".join(["Rang the bell, and sent this terminal a notification.", *doubts])


def _goes_to_desktop(chosen: Settings) -> bool:
    return not chosen.alert_command and not routes.why_unreachable(chosen)


def _terminal(environ: Mapping[str, str]) -> Terminal:
    variables = [f"{name}={value}" for name, value in environ.items()]
    fitting = (each for each in TERMINALS if any(v.startswith(each.marks) for v in variables))
    return next(fitting, UNKNOWN)


def _is_in_tmux(environ: Mapping[str, str]) -> bool:
    """Over ssh, only TERM shows that tmux lies between."""
    return "TMUX" in environ or environ.get("TERM", "").startswith("tmux")
