"""Where the launcher, settings and state live.

XDG variables are ignored: an agent started from a dock or a daemon lacks the terminal's
environment, and would read other files than setup wrote.
"""

from __future__ import annotations

import os
import sys

USER_INSTALL = ".local/share/timeaware"
USER_SETTINGS = ".config/timeaware/config.json"
USER_STATE = ".local/state/timeaware"
POSIX_SYSTEM_INSTALL = "/usr/local/share/timeaware"
WINDOWS_SYSTEM_INSTALL = "C:/ProgramData/timeaware"
SYSTEM_INSTALL = WINDOWS_SYSTEM_INSTALL if sys.platform == "win32" else POSIX_SYSTEM_INSTALL
MACHINE_SETTINGS = "config.json"
TEAM_SETTINGS = ".timeaware.json"


def home() -> str:
    return os.path.expanduser("~")


def find_home(install: str) -> None:
    """Sets HOME from the launcher's place, since a service may start an agent without HOME."""
    if sys.platform == "win32" or os.environ.get("HOME"):
        return
    os.environ.pop("HOME", None)  # An empty HOME would mean the root folder.
    if install.endswith(f"/{USER_INSTALL}"):
        os.environ["HOME"] = install.removesuffix(f"/{USER_INSTALL}")


def user_settings() -> str:
    return os.path.normpath(os.path.join(home(), USER_SETTINGS))


def machine_settings(install: str = SYSTEM_INSTALL) -> str:
    """The machine's defaults lie beside the system launcher, wherever that is mounted."""
    beside = os.path.join(install, MACHINE_SETTINGS)
    return beside if os.path.exists(beside) else os.path.join(SYSTEM_INSTALL, MACHINE_SETTINGS)


def users_folder(install: str, agent: str) -> str:
    """Holds one file for each place from which this agent calls the launcher."""
    return os.path.join(install, "users", agent)


def in_foreign_home(path: str) -> bool:
    """True under `sudo -E`, where a write would leave files that the home's owner cannot use."""
    if sys.platform == "win32":
        return False
    folder = home()
    inside = os.path.join(path, "").startswith(os.path.join(folder, ""))
    return inside and os.path.exists(folder) and os.stat(folder).st_uid != os.geteuid()


def could_be_one(text: str) -> bool:
    """Whether the system would accept the text as a path at all."""
    try:
        return b"\0" not in os.fsencode(text)
    except UnicodeError:
        return False
