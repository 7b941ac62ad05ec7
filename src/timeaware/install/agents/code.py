"""What an agent's module may do beyond its manifest, and the table of those modules."""

import json
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from ..finding import Finding, Findings
from ..machine import Machine, Target
from .manifest import Manifest
from .wiring import Wiring

# Each has a module of its id here, with a `CODE`.
AGENTS = (
    "claude",
    "codex",
    "copilot",
    "cursor",
    "gemini",
    "hermes",
    "kilo",
    "omp",
    "openclaw",
    "opencode",
    "pi",
)
CHECK_NAME = "timeaware-check"  # of a live check's provider and its model, and its key too
CHECK_PROMPT = "check"


class CannotCheck(Exception):
    """A live check could reach a real provider or start an MCP server. The message says why."""


class Invocation(NamedTuple):
    arguments: list[str]
    environ: dict[str, str] = {}


class LiveRun(NamedTuple):
    """What an agent's module is given for a live check."""

    url: str  # the scripted model's
    folder: Path  # deleted afterwards
    environ: dict[str, str]  # what the check sets for every agent
    read: Callable[[Invocation], bytes]  # runs the agent's program: its output, or none if it fails

    def ask(self, invocation: Invocation) -> Any:
        """The JSON that the agent's program prints, or None."""
        try:
            return json.loads(self.read(invocation))
        except ValueError:
            return None

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text, encoding="utf-8")
        return str(self.folder / name)


class Live(NamedTuple):
    """How to run one prompt with the person's own config, with no saved session or MCP server."""

    invocation: Callable[[LiveRun], Invocation]
    # Only if that runs nothing from the working folder that the agent does not already trust.
    may_start_here: Callable[[Wiring], bool]


class Plugin(NamedTuple):
    """A copy of timeaware that the agent installed itself, and that gives notes with no setup."""

    version: str
    hook: Path
    probe_environ: dict[str, str]  # with which that hook writes nothing
    is_projects: bool  # no session outside this project would load it
    obstacles: list[Finding]
    recorded_in: list[Path]  # the agent's files that say whether it is installed and switched on


class Code(NamedTuple):
    # Every folder to wire, from its usual one.
    profiles: Callable[[Path, Machine], list[Path]] = lambda home, machine: [home]
    # Runs in each of those after the edits, on setup and on uninstall.
    after_edits: Callable[[Wiring, Path, Findings], None] = lambda wiring, folder, findings: None
    # Checks that only doctor makes, since they are slow or depend on the place.
    diagnose: Callable[[Wiring], Iterable[Finding]] = lambda wiring: ()
    plugin: Callable[[Wiring], Plugin | None] = lambda wiring: None
    live: Live | None = None


def of(agent: str) -> Code:
    """Imported by name, since those modules use the shared ones that call this."""
    return import_module(f"{__package__}.{agent}").CODE if agent in AGENTS else Code()


def folders(manifest: Manifest, target: Target) -> list[Path]:
    """The agent's home, and those of its profiles."""
    return of(manifest.id).profiles(manifest.home(target), target.machine)
