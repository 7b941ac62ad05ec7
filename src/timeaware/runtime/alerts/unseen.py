"""The one process in the background that calls the person while no watch is open."""

from __future__ import annotations

import time

from .. import settings
from ..base import clock, files
from ..base.durations import HOUR
from ..store import traces
from ..store.alerts import AlertRecord
from .caller import Caller
from .notifier import Notifier

LONGEST_IDLE = HOUR
EVERY = 2  # seconds between readings, at least
SHARE_OF_A_CORE = 0.007  # Readings of very many sessions are spaced out to stay within this.
NOTICES_WITHIN = 0.5  # seconds. Windows cannot delete the lock's file until the caller has ended.
LOCK_WAIT = 2  # The hook that starts the caller holds the lock for a moment.


def main(install: str) -> None:
    state_folder = settings.load("", install).state_folder
    record, notifier = AlertRecord(state_folder), Notifier(state_folder)
    with files.Lock(record.caller_lock, LOCK_WAIT, temporary=True):
        files.remove(record.caller_starting)
        try:
            _keep_calling(install, state_folder, notifier)
        except Exception as error:
            traces.log_error(state_folder, "alerts", error)
            files.touch(record.caller_starting, time.time())  # Or every hook would try again.
    notifier.finish()


def _keep_calling(install: str, state_folder: str, notifier: Notifier) -> None:
    record, caller = AlertRecord(state_folder), Caller(install, is_watch=False)

    def ground() -> tuple[float | None, ...]:
        """An upgrade or an uninstall changes the launcher's folder, and a purge takes the lock."""
        return files.modified(install), files.modified(record.caller_lock)

    first_ground, next_reading = ground(), 0.0
    costs = [0.0, 0.0]  # of the last readings. The least counts, since one may include imports.
    while ground() == first_ground:
        notifier.poll()
        if time.monotonic() >= next_reading:
            spent, chosen = time.process_time(), settings.load("", install)
            if notifier.problem and not chosen.alert_command:
                return  # The next hook may know the address of a newer desktop.
            if chosen.state_folder != state_folder or not _is_wanted(install):
                return
            for alert in caller.due({state_folder, *record.other_folders()}):
                notifier.send(alert, chosen)
            # Only a new reading can tell, since the machine may have slept for that long.
            if clock.now() - caller.last_pending >= LONGEST_IDLE:
                return
            costs = [*costs[-2:], time.process_time() - spent]
            next_reading = time.monotonic() + max(EVERY, min(costs) / SHARE_OF_A_CORE)
        time.sleep(NOTICES_WITHIN)


def _is_wanted(install: str) -> bool:
    every = (settings.load(agent, install) for agent in ["", *settings.agents_named(install)])
    return any(chosen.enabled and chosen.alerts for chosen in every)
