"""Finds the databases in which some agents keep their sessions, and opens them to read only."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from timeaware.install.agents import code, manifest
from timeaware.install.machine import Machine, Target
from timeaware.runtime.base.errors import TimeawareError
from timeaware.runtime.base.values import seconds, text

if TYPE_CHECKING:
    from sqlite3 import Connection

AGENTS = ("hermes", "kilo", "opencode")
LOCK_WAIT = 1  # seconds


@dataclass
class StoredSession:
    """A session in a database. A subagent has one of its own."""

    id: str
    root: str  # the id of the session that the person began
    folder: str
    began: float
    platform: str
    origin: str  # the folder of its repository, where the agent records one
    messages: int
    modified: float
    path: str = ""  # of the database


def of(agent: str, machine: Machine) -> list[Path]:
    """An agent's databases: one for each Hermes profile, or OpenCode or Kilo release channel."""
    if agent == "hermes":
        homes = code.folders(manifest.load(agent), Target(machine, "user"))
        found = [home / "state.db" for home in homes]
    else:
        data = machine.data_folder / agent
        chosen = machine.environ.get(f"{agent.upper()}_DB")
        found = [data / chosen] if chosen else sorted(data.glob(f"{agent}*.db"))
    return [path for path in found if path.is_file()]


@contextmanager
def opened(path: Path) -> Iterator["Connection"]:
    """Opens a database to read, safely beside a running agent. Raises TimeawareError."""
    import sqlite3  # Late, since some builds of Python lack it.

    real = path.resolve()
    # With no write-ahead log, nothing has the database open. SQLite would then create the
    # log even for a reader, and leave it behind, unless told that the file is immutable.
    is_in_use = Path(f"{real}-wal").exists()
    address = f"{real.as_uri()}?{'mode=ro' if is_in_use else 'immutable=1'}"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=LOCK_WAIT)) as database:
            database.text_factory = lambda stored: stored.decode(errors="replace")
            database.execute("BEGIN")  # All queries see the same moment.
            yield database
    except sqlite3.Error as error:
        fix = "If the agent itself works, upgrade timeaware."
        raise TimeawareError(f"cannot be read ({error})", fix, path) from None


def tables(database: "Connection") -> set[str]:
    return {name for (name,) in database.execute("SELECT name FROM sqlite_master")}


def listed(database: "Connection", query: str) -> list[StoredSession]:
    """The query gives the fields of a `StoredSession`, with a subagent's parent as its `root`."""
    found = {}
    for own, parent, folder, began, platform, origin, count, modified in database.execute(query):
        about = text(folder), seconds(began) or 0, text(platform), text(origin)
        extent = count, seconds(modified) or 0
        found[own] = StoredSession(text(own), text(parent or own), *about, *extent)
    for session in sorted(found.values(), key=lambda session: session.began):  # parents first
        parent = found.get(session.root, session)
        session.root, session.platform = parent.root, parent.platform
        session.folder = session.folder or parent.folder
    return list(found.values())
