"""Finds the databases in which some agents keep their sessions, and opens them to read only."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from timeaware.install.agents import code, manifest
from timeaware.install.machine import Machine, Target
from timeaware.runtime.base.errors import TimeawareError

if TYPE_CHECKING:
    from sqlite3 import Connection

AGENTS = ("hermes", "kilo", "opencode")
LOCK_WAIT = 1  # seconds


def of(agent: str, machine: Machine) -> list[Path]:
    """An agent's databases: one for each Hermes profile, or OpenCode or Kilo release channel."""
    if agent == "hermes":
        homes = code.folders(manifest.load(agent), Target(machine, "user"))
        found = [home / "state.db" for home in homes]
    else:
        data = machine.expand(["$XDG_DATA_HOME", "~/.local/share"], machine.home) / agent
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
            yield database
    except sqlite3.Error as error:
        fix = "If the agent itself works, upgrade timeaware."
        raise TimeawareError(f"cannot be read ({error})", fix, path) from None
