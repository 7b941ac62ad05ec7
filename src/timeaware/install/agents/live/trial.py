"""What an agent's module is given for a live check, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

NAME = "timeaware-check"  # of the provider and its model, and its key too
PROMPT = "check"


class Unsafe(Exception):
    """The check could reach a real provider or start an MCP server. The message says why."""


@dataclass(frozen=True)
class Start:
    arguments: list[str]
    environ: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Trial:
    url: str  # the scripted model's
    folder: Path  # deleted afterwards
    environ: dict[str, str]  # what the check sets for every agent
    ask: Callable[[Start], Any]  # runs the agent's program, and gives the JSON that it prints

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text, encoding="utf-8")
        return str(self.folder / name)
