"""Finds the transcripts in a person's own agent folders, and remembers which were read."""

import json
import os
from collections import Counter
from typing import NamedTuple, Protocol

from timeaware import __version__
from timeaware.install.agents import code, manifest
from timeaware.install.machine import Machine, Target
from timeaware.runtime.base import files
from timeaware.runtime.base.values import digest, json_object, members
from timeaware.runtime.core.event import Event

from .readers import claude, codex, copilot, pi


class Reader(Protocol):
    """A module that knows one agent's transcripts."""

    @property
    def FILES(self) -> tuple[str, ...]: ...  # patterns, in the agent's folder

    def parts(self, path: str) -> list[str]: ...

    def events(self, path: str, passed_over: Counter[str]) -> list[Event]: ...


READERS: dict[str, Reader] = {
    "claude": claude,
    "codex": codex,
    "copilot": copilot,
    "omp": pi,
    "pi": pi,
}


class Transcript(NamedTuple):
    """A session's file. The size and time cover its subagents' files too."""

    agent: str
    path: str
    size: int
    modified: float


def transcripts(agent: str, machine: Machine) -> list[Transcript]:
    """An agent's transcripts, the oldest first, so that a fork mostly comes after its parent."""
    found, reader = [], READERS[agent]
    for folder in code.folders(manifest.load(agent), Target(machine, "user")):
        for path in (str(each) for pattern in reader.FILES for each in folder.glob(pattern)):
            try:
                parts = list(map(os.stat, reader.parts(path)))
            except OSError:
                continue  # The agent has just deleted the file.
            size, modified = sum(p.st_size for p in parts), max(p.st_mtime for p in parts)
            found.append(Transcript(agent, path, size, modified))
    return sorted(found, key=lambda transcript: (transcript.modified, transcript.path))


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
    return digest(transcript.path, transcript.size, transcript.modified)
