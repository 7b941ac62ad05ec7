"""Finds the transcripts in a person's own agent folders, and remembers which were read."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

from timeaware import __version__
from timeaware.install.agents import code, manifest
from timeaware.install.machine import Machine, Target
from timeaware.runtime.base import files
from timeaware.runtime.base.errors import TimeawareError
from timeaware.runtime.base.values import digest, json_object, members
from timeaware.runtime.core.event import Event

from . import databases
from .databases import StoredSession
from .readers import claude, codex, copilot, hermes, opencode, pi
from .readers.shim_events import Events


class Reader(Protocol):
    """A module that knows one agent's transcripts."""

    @property
    def FILES(self) -> tuple[str, ...]: ...  # patterns, in the agent's folder

    def parts(self, path: str) -> list[str]: ...

    def events(self, path: str, passed_over: Counter[str]) -> list[Event]: ...


LOG_READERS: dict[str, Reader] = {
    "claude": claude,
    "codex": codex,
    "copilot": copilot,
    "omp": pi,
    "pi": pi,
}
DATABASE_READERS = {"hermes": hermes, "kilo": opencode, "opencode": opencode}
READERS = sorted([*LOG_READERS, *DATABASE_READERS])
ORIGINS = {"claude": claude.origin, "codex": codex.origin}


class Transcript(NamedTuple):
    """A session's file, whose size and time cover its subagents' too, or a database's session."""

    agent: str
    path: str
    size: int
    modified: float
    session: StoredSession | None = None


def transcripts(agent: str, machine: Machine) -> list[Transcript]:
    """An agent's transcripts, the oldest first, so that a fork mostly comes after its parent."""
    found = _in_databases(agent, machine) if agent in DATABASE_READERS else _in_logs(agent, machine)
    return sorted(found, key=lambda transcript: (transcript.modified, transcript.path))


def log_files(agent: str, patterns: Iterable[str], machine: Machine) -> set[str]:
    homes = code.folders(manifest.load(agent), Target(machine, "user"))
    found = [path for home in homes for pattern in patterns for path in home.glob(pattern)]
    found += pi.moved(agent, homes, machine) if agent in ("pi", "omp") else []
    return set(map(str, found))


def events(transcript: Transcript, passed_over: Counter[str]) -> list[Event]:
    """Raises OSError if the transcript cannot be read."""
    agent, session = transcript.agent, transcript.session
    if agent in LOG_READERS:
        return LOG_READERS[agent].events(transcript.path, passed_over)
    if session:
        with suppress(TimeawareError), databases.opened(Path(transcript.path)) as database:
            found = Events(agent, session)
            DATABASE_READERS[agent].read(database, session, found, passed_over)
            return found.in_order()
    raise OSError(f"{transcript.path} is damaged, locked, or of an unknown version")


def origin(transcript: Transcript, folder: str) -> str:
    """What a transcript says of `folder`'s repository: another of its folders, or its remote."""
    if transcript.agent in ORIGINS:
        with suppress(OSError):
            return ORIGINS[transcript.agent](transcript.path, folder)
    return transcript.session.origin if transcript.session else ""


def _in_logs(agent: str, machine: Machine) -> Iterator[Transcript]:
    reader = LOG_READERS[agent]
    for path in log_files(agent, reader.FILES, machine):
        with suppress(OSError):  # The agent has just deleted the file.
            parts = list(map(os.stat, reader.parts(path)))
            size, modified = sum(p.st_size for p in parts), max(p.st_mtime for p in parts)
            yield Transcript(agent, path, size, modified)


def _in_databases(agent: str, machine: Machine) -> Iterator[Transcript]:
    for path in map(str, databases.of(agent, machine)):
        try:
            with databases.opened(Path(path)) as database:
                stored = DATABASE_READERS[agent].sessions(database)
        except (TimeawareError, ImportError):  # Some builds of Python lack SQLite.
            yield Transcript(agent, path, 0, files.modified(path) or 0)  # It counts as unreadable.
            continue
        for session in stored:
            session.path = path
            yield Transcript(agent, path, session.messages, session.modified, session)


class Bookmarks:
    """Remembers which of an agent's transcripts were read. Losing this only costs time."""

    def __init__(self, state_folder: str, agent: str, present: list[Transcript]) -> None:
        self._path = bookmarks_file(state_folder, agent)
        saved = json_object(files.read(self._path))
        # Another release may understand more of the same files.
        self._saved = members(saved.get("read")) if saved.get("release") == __version__ else {}
        self._read = {key: self._saved[key] for key in map(_key, present) if key in self._saved}

    def has(self, transcript: Transcript, earliest: float) -> bool:
        read_from = self._read.get(_key(transcript))
        return isinstance(read_from, int | float) and read_from <= earliest

    def add(self, transcript: Transcript, read_from: float) -> None:
        self._read[_key(transcript)] = read_from

    def save(self, *, has_learnt: bool) -> None:
        """Once anything is learnt the file is written, even empty: it stops setup's offer."""
        if self._read != self._saved or (has_learnt and not os.path.exists(self._path)):
            content = {"v": 1, "release": __version__, "read": self._read}
            files.replace(self._path, json.dumps(content).encode())
            self._saved = dict(self._read)


def bookmarks_file(state_folder: str, agent: str) -> str:
    return os.path.join(state_folder, "agents", f"{agent}.learnt")


def _key(transcript: Transcript) -> str:
    session = transcript.session
    return digest(transcript.path, transcript.size, transcript.modified, session and session.id)
