"""Compresses idle ledgers and deletes what is past retention: at most daily, in a bounded batch."""

from __future__ import annotations

import os
import re
import time

from .. import settings
from ..base import files
from ..base.durations import DAY
from . import sessions, shared_files

MOST_SESSIONS = 500
MOST_SECONDS = 0.5


def run_if_due(state_folder: str, install: str, now: float) -> None:
    marker = os.path.join(state_folder, "upkeep")
    if os.path.exists(marker) and abs(now - os.path.getmtime(marker)) < DAY:
        return
    files.touch(marker, now)
    known = sessions.newest_first(state_folder)
    rules = {agent: settings.load(agent, install) for agent in {s.agent for _, s in known}}
    done, stop = 0, time.monotonic() + MOST_SECONDS
    for used, session in reversed(known):
        own = rules[session.agent]
        expired = own.retention and now - used > own.retention
        idle = own.compress_after and now - used > own.compress_after
        if not (expired or (idle and os.path.exists(session.ledger_file))):
            continue
        try:
            with files.Lock(session.lock_file, wait=0, temporary=True):
                (_delete if expired else _compress)(session)
        except OSError:
            continue  # It has just been resumed, or cannot be changed. The others still can.
        done += 1
        if done >= MOST_SESSIONS or time.monotonic() > stop:
            break
    if retention := settings.load("", install).retention:
        _delete_old_project_files(state_folder, now - retention, stop + MOST_SECONDS / 2)


def _delete_old_project_files(state_folder: str, earliest: float, stop: float) -> None:
    projects = os.path.join(state_folder, "projects")
    for name in os.listdir(projects) if os.path.isdir(projects) else []:
        if time.monotonic() > stop:
            return
        if re.fullmatch(shared_files.FOLDER, name):
            try:
                _delete_older(os.path.join(projects, name), earliest)
            except OSError:
                continue  # It is in use, or cannot be changed.


def _delete_older(folder: str, earliest: float) -> None:
    with files.Lock(os.path.join(folder, "lock"), wait=0, temporary=True):
        for entry in list(os.scandir(folder)):
            if re.fullmatch(shared_files.FILE, entry.name) and entry.stat().st_mtime < earliest:
                files.remove(entry.path)
    if not os.listdir(folder):
        os.rmdir(folder)


def _delete(session: sessions.Session) -> None:
    for path in (
        session.compressed_file,
        session.ledger_file,
        session.missed_file,
        session.state_file,
    ):
        if os.path.lexists(path):
            os.unlink(path)  # With no wait for a busy file, which would use up the batch's time.


def _compress(session: sessions.Session) -> None:
    import gzip

    # Gzip members can be joined, so a resumed session's rows follow the earlier ones.
    earlier = files.read(session.compressed_file) or b""
    rows = (files.read(session.ledger_file) or b"").rstrip(b"\n") + b"\n"
    files.replace(session.compressed_file, earlier + gzip.compress(rows, 3), careful=True)
    files.remove(session.ledger_file)
