"""Once a day, compresses idle ledgers and deletes what is past retention. In doubt, it keeps.

One prompt does a bounded share of the day's round, and the next goes on from there.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterator

from ..base import files
from ..base.errors import TimeawareError, TooNew
from ..base.record import Record
from ..base.values import json_bytes, seconds, text
from ..settings.retention import FOR_EVER, Rules
from . import days_of_use, names, sessions
from .formats import project, read_object

LARGEST = 2**16
MOST_SECONDS = 0.4
LARGEST_REWRITTEN = 32 * 2**20  # A larger ledger would take longer than a hook has.
FINISHED = "~"  # sorts after every session and project


class Progress(Record):
    days: list[float] = []
    reached: str = ""  # the last session or project cleaned in today's round
    longest_own: int = 0  # the longest retention of a session that this round has kept
    migrated: str = ""  # the last session or project migrated


def run_if_due(state_folder: str, install: str, now: float) -> None:
    path = os.path.join(state_folder, names.UPKEEP)
    try:
        if _load_progress(path, now).reached == FINISHED:
            return
        with files.Lock(f"{path}.lock", wait=0, temporary=True):
            progress, stop = _load_progress(path, now), time.monotonic() + MOST_SECONDS
            _save(path, progress)
            for place in _Round(state_folder, install, progress, now).steps():
                progress.reached = place
                if time.monotonic() > stop:
                    break
            _save(path, progress)
    except (TimeoutError, TooNew):
        return  # Another hook is doing the upkeep, or a later release owns the file.


def finish_migration(state_folder: str) -> None:
    """Runs the whole migration at once, for a command that has the time."""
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
        """Cleans each session, then each project, and yields where to resume."""
        if self.progress.migrated != FINISHED:
            yield from self._migrate()
        start, listed = self.progress.reached, self._listed()
        for name in sorted(name for name in listed if f"1 {name}" > start):
            if sessions.is_name(name):
                try:
                    self._clean_session(sessions.Session(self.state_folder, name), listed[name])
                except (OSError, TimeawareError):
                    pass  # Skip a session that is in use, newer, damaged or read-only.
                yield f"1 {name}"
        for stored in project.every(self.state_folder):
            if (place := f"2 {os.path.basename(stored.folder)}") > start:
                try:
                    self._clean_project(stored)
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

    def _clean_session(self, session: sessions.Session, entries: list[str]) -> None:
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

    def _clean_project(self, stored: project.ProjectFiles) -> None:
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
    """The time of the ledger's last row. A file's own time is lost in a copy, or may be wrong."""
    try:
        return session.ledger.last_time()
    except TooNew:
        raise
    except TimeawareError:
        return 0  # The ledger is damaged beyond reading.


def _load_progress(path: str, now: float) -> Progress:
    """The saved progress, or the start of a round if this is a new day."""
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
