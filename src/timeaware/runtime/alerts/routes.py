"""The program that delivers an alert: the person's own command, or else the system's notifier.

The message is always an argument or an input of its own, and never part of a script.
"""

from __future__ import annotations

import os
import shutil
import sys

from ..base.errors import TimeawareError
from ..base.table import printable
from ..settings import Settings
from ..settings.keys import command_words

CHANGE_IT = "Change it with `timeaware config alert_command COMMAND`."
INSTEAD = "set alert_command, or keep `timeaware sessions --watch` open."
WAYS_TO_A_DESKTOP = ("DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY")
# notify-send reads backslash escapes in its text, and the desktop then reads markup.
AS_PLAIN_TEXT = str.maketrans({"\\": "\\\\", "&": "&amp;", "<": "&lt;", ">": "&gt;"})
APPLESCRIPT = 'on run argv\ndisplay notification (item 1 of argv) with title "timeaware"\nend run'
# Windows shows a toast only for an app that it knows, so the app's id is PowerShell's own.
POWERSHELL = (
    "$ErrorActionPreference = 'Stop'; "
    "$alert = [Console]::In.ReadToEnd() | ConvertFrom-Json; "
    "$toasts = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, "
    "ContentType = WindowsRuntime]; "
    "$xml = $toasts::GetTemplateContent('ToastText01'); "
    "$xml.GetElementsByTagName('text').Item(0).AppendChild($xml.CreateTextNode($alert.message)); "
    r"$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe'; "
    "$toast = [Windows.UI.Notifications.ToastNotification]::new($xml); "
    "$toasts::CreateToastNotifier($app).Show($toast)"
)


def command(chosen: Settings, message: str, system: str = sys.platform) -> list[str]:
    """Every one of these also gets the alert as a line of JSON on its input."""
    if chosen.alert_command:
        return [*command_words(chosen.alert_command), message]
    if system == "darwin":
        script = [word for line in APPLESCRIPT.splitlines() for word in ("-e", line)]
        return ["/usr/bin/osascript", *script, message]
    if system == "win32":
        program = r"%SYSTEMROOT%\System32\WindowsPowerShell\v1.0\powershell.exe"
        return [os.path.expandvars(program), "-NoProfile", "-Command", POWERSHELL]
    return ["notify-send", "--app-name=timeaware", "timeaware", message.translate(AS_PLAIN_TEXT)]


def why_unreachable(chosen: Settings, *, minding_ssh: bool = True) -> TimeawareError | None:
    """What keeps an alert from arriving, as far as that shows without sending one."""
    program = command(chosen, "")[0]
    if chosen.alert_command:
        problem = printable(f"alert_command: {program} could not be run, since it was not found")
        return None if shutil.which(program) else TimeawareError(problem, CHANGE_IT)
    if minding_ssh and "SSH_CONNECTION" in os.environ:
        problem = "no alert_command is set, and the desktop's notifications do not cross ssh"
    elif program == "notify-send" and not any(map(os.environ.get, WAYS_TO_A_DESKTOP)):
        problem = "no alert_command is set, and no desktop can be notified"
    elif not shutil.which(program):
        package = " (from libnotify-bin or libnotify)" if program == "notify-send" else ""
        return TimeawareError(f"{program} was not found", f"Install it{package}, {INSTEAD}")
    else:
        return None
    return TimeawareError(problem, "Set one, or keep `timeaware sessions --watch` open.")


def fix_for_a_failure(chosen: Settings) -> str:
    return CHANGE_IT if chosen.alert_command else f"Start the desktop's notifications, {INSTEAD}"
