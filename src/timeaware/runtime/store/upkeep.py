"""Once a day, compresses idle ledgers and deletes what is past retention. In doubt, it keeps.

One prompt does a bounded share of the day's round, and the next goes on from there.
"""

from __future__ import annotations

import os
import time

from ..base import files
from ..base.errors import TimeawareError, TooNew
from ..base.record import Record
from ..base.values import json_bytes, seconds, text
from ..settings.retention import FOR_EVER, Rules
from . import days_of_use, names, sessions
from .formats import project, read_object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

LARGEST = 2**16
MOST_SECONDS = 0.4
LARGEST_REWRITTEN = 32 * 2**20  # More would take longer than a hook has.
FINISHED = "~"  # After every name.


class Progress(Record):
    days: list[float] = []
    reached: str = ""  # the last session or project of today's round that was seen to
    longest_own: int = 0  # retention that a session in this round had from its environment
    migrated: str = ""  # the last session or project that `migration` has seen to


def run_if_due(state_folder: str, install: str, now: float) -> None:
    path = os.path.join(state_folder, names.UPKEEP)
    try:
        if _next(path, now).reached == FINISHED:
            return
        with files.Lock(f"{path}.lock", wait=0, temporary=True):
            progress, stop = _next(path, now), time.monotonic() + MOST_SECONDS
            _save(path, progress)
            for place in _Round(state_folder, install, progress, now).steps():
                progress.reached = place
                if time.monotonic() > stop:
                    break
            _save(path, progress)
    except (TimeoutError, TooNew):
        return  # Another hook is at it, or a later release is.


def finish_migration(state_folder: str) -> None:
    """For a command that has time for all of it."""
    from . import migration

    path = os.path.join(state_folder, names.UPKEEP)
    if read_object(path, names.RECORD_VERSION, LARGEST).get("migrated") != FINISHED:
        migration.run(state_folder)
        with files.Lock(f"{path}.lock", 2 * MOST_SECONDS, temporary=True):
            saved = read_object(path, names.RECORD_VERSION, LARGEST)
            files.replace(
                path, json_bytes({"v": names.RECORD_VERSION, **saved, "migrated": FINISHED})
            )


class _Round:
    def __init__(self, state_folder: str, install: str, progress: Progress, now: float) -> None:
        self.state_folder = state_folder
        self.progress = progress
        self.now = now
        self.rules = Rules(install)

    def steps(self) -> Iterator[str]:
        """Sees to each in turn, and gives its place in the round."""
        if self.progress.migrated != FINISHED:
            yield from self._migrate()
        start, listed = self.progress.reached, self._listed()
        for name in sorted(name for name in listed if f"1 {name}" > start):
            if sessions.is_name(name):
                try:
                    self._see_to_session(sessions.Session(self.state_folder, name), listed[name])
                except (OSError, TimeawareError):
                    pass  # It is in use, newer, damaged or cannot be changed. The others go on.
                yield f"1 {name}"
        for stored in project.every(self.state_folder):
            if (place := f"2 {os.path.basename(stored.folder)}") > start:
                try:
                    self._see_to_project(stored)
                except (OSError, TooNew):
                    pass
                yield place
        yield FINISHED

    def _migrate(self) -> Iterator[str]:
        from . import migration

        for place in migration.steps(self.state_folder, self.progress.migrated, LARGEST_REWRITTEN):
            self.progress.migrated = place
            yield self.progress.reached
        self.progress.migrated = FINISHED

    def _listed(self) -> dict[str, list[str]]:
        """Each session's files, with any that a killed hook had half written."""
        listed: dict[str, list[str]] = {}
        for entry in files.names_in(sessions.sessions_folder(self.state_folder)):
            listed.setdefault(entry.lstrip(".").partition(".")[0], []).append(entry)
        return listed

    def _see_to_session(self, session: sessions.Session, entries: list[str]) -> None:
        folder = os.path.dirname(session.state_file)
        paths = [os.path.join(folder, entry) for entry in entries]
        witness = session.state_file if session.state_file in paths else paths[0]
        used, rule = os.path.getmtime(witness), self.rules.of(session.agent)
        if self.now - used > rule.here and self._delete_if_expired(session, used, paths):
            return
        is_idle = rule.compress_after and self.now - used > rule.compress_after
        plain = session.ledger.file
        if is_idle and plain in paths and os.path.getsize(plain) <= LARGEST_REWRITTEN:
            with _locked(session):
                session.ledger.compress()

    def _delete_if_expired(self, session: sessions.Session, used: float, paths: list[str]) -> bool:
        rule = self.rules.of(session.agent)
        if not days_of_use.expiry(self.progress.days, rule.here)(used):
            return False
        with _locked(session):
            own = session.load().own_retention
            retention = max(rule.here, rule.in_files if own is None else own or FOR_EVER)
            is_expired = days_of_use.expiry(self.progress.days, retention)
            used = files.modified(session.state_file) or used
            if not (is_expired(used) and is_expired(_last_recorded(session))):
                self.progress.longest_own = max(self.progress.longest_own, retention)
                return False
            # The state goes last, since its time says how old the others are.
            for path in sorted(paths, key=session.state_file.__eq__):
                if path != session.lock_file:
                    os.unlink(path)
        return True

    def _see_to_project(self, stored: project.ProjectFiles) -> None:
        retention = max(self.rules.longest, self.progress.longest_own)
        if retention >= FOR_EVER or days_of_use.trusted_time(self.progress.days) is None:
            return
        with stored.lock(temporary=True):
            stored.drop_older(days_of_use.expiry(self.progress.days, retention))
        for folder in os.path.join(stored.folder, "waiting"), stored.folder:
            if os.path.isdir(folder) and not os.listdir(folder):
                os.rmdir(folder)


def _locked(session: sessions.Session) -> files.Lock:
    return files.Lock(session.lock_file, wait=0, temporary=True)


def _last_recorded(session: sessions.Session) -> float:
    """A file's time is lost in a copy, and is wrong if the clock was."""
    try:
        return session.ledger.last_time()
    except TooNew:
        raise
    except TimeawareError:
        return 0  # Nothing can read it any more.


def _next(path: str, now: float) -> Progress:
    """As it was left, or at the start of a round if this is a new day."""
    saved = read_object(path, names.RECORD_VERSION, LARGEST)
    listed = saved.get("days")
    days = [day for day in listed if seconds(day)] if isinstance(listed, list) else []
    progress = Progress(
        days=days_of_use.with_today(days, now),
        migrated=text(saved.get("migrated")),
    )
    is_same_round = progress.days == days and progress.migrated == FINISHED
    if is_same_round or saved.get("reached") != FINISHED:
        progress.reached = text(saved.get("reached"))
        progress.longest_own = int(seconds(saved.get("longest_own")) or 0)
    return progress


def _save(path: str, progress: Progress) -> None:
    files.replace(path, json_bytes({"v": names.RECORD_VERSION, **vars(progress)}))
