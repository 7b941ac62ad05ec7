"""Starts the unseen caller from a hook, unless it runs already. That check costs one open file."""

from __future__ import annotations

import os
import sys
import time

from .. import settings
from ..base import files, paths
from ..store.alerts import AlertRecord

LONGEST_START = 10  # seconds
START = "import sys; sys.path.append(sys.argv[1]); from {} import unseen; unseen.main(sys.argv[2])"


def ensure_caller(agent: str, install: str, state_folder: str) -> None:
    """One caller serves all the user's sessions, so only the settings files count for it."""
    own_files = settings.own_files(install)
    if not settings.from_files(own_files, agent).alerts:
        return
    shared = settings.from_files(own_files, "")
    record = AlertRecord(shared.state_folder)
    if state_folder != shared.state_folder:
        record.add_folder(state_folder)
    try:
        with files.Lock(record.caller_lock, 0, temporary=True):
            since_last_try = abs(time.time() - (files.modified(record.caller_starting) or 0))
            if since_last_try > LONGEST_START and _could_call(shared):
                files.touch(record.caller_starting, time.time())
                _start(install)
    except TimeoutError:
        return


def _could_call(shared: settings.Settings) -> bool:
    """A caller with no way to the desktop would take the place of one that has a way."""
    from . import routes

    return routes.why_unreachable(shared, minding_ssh=False) is None


def _start(install: str) -> None:
    """The caller shares no pipe, terminal, folder or process group with the agent."""
    import subprocess

    above_the_package = os.path.abspath(__file__)
    for _ in __name__.split("."):
        above_the_package = os.path.dirname(above_the_package)
    code = START.format(__name__.rpartition(".")[0])
    subprocess.Popen(
        [sys.executable, "-I", "-S", "-B", "-c", code, above_the_package, install],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=paths.home(),
        env={name: value for name, value in os.environ.items() if "TIMEAWARE_" not in name},
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
