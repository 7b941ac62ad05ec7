"""What a session is called, so that a person can tell it from their others."""

from __future__ import annotations

import os

from .. import adapters
from ..core import attention
from ..core.state import State

LONGEST = 40


def name(state: State) -> str | None:
    """The name that the person gave the session in its agent."""
    adapter = adapters.of(state.agent) if state.status_file else None
    given = adapter.title(state) if adapter and adapter.title else attention.of(state).title
    return given[:LONGEST] or None


def who(agent: str, name: str | None, folder: str | None, short_id: str = "") -> str:
    """As in `claude "fix the parser" in api`."""
    place = f"in {folder_name(folder)[:LONGEST]}" if folder else ""
    return " ".join(filter(None, [agent, f'"{name}"' if name else short_id, place]))


def folder_name(folder: str) -> str:
    return os.path.basename(folder) or folder
