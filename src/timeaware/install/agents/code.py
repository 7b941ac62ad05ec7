"""What an agent's module may do beyond its manifest, and how that module is found."""

import json
from collections.abc import Callable, Iterable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from ..finding import Finding, Findings
from ..machine import Machine, Target
from .manifest import Manifest
from .wiring import Wiring

CHECK_NAME = "timeaware-check"  # a live check's provider, model and API key
CHECK_PROMPT = "check"


class CannotCheck(Exception):
    """A live check could reach a real provider or start an MCP server. The message says why."""


class Invocation(NamedTuple):
    arguments: list[str]
    environ: dict[str, str] = {}


class LiveRun(NamedTuple):
    """What an agent's module is given for a live check."""

    url: str  # the scripted model's address
    folder: Path  # a scratch folder, deleted afterwards
    environ: dict[str, str]  # what the check sets for every agent
    read: Callable[[Invocation], bytes]  # runs the agent: its output, or empty if it fails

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
    # True only if starting in the working folder runs nothing that the agent does not trust.
    may_start_here: Callable[[Wiring], bool]


class Plugin(NamedTuple):
    """A copy of timeaware that the agent installed itself, and that gives notes with no setup."""

    version: str
    hook: Path
    probe_environ: dict[str, str]  # variables with which the hook writes nothing
    is_project_only: bool  # no session outside this project would load it
    obstacles: list[Finding]
    recorded_in: list[Path]  # the agent's files that say whether it is installed and switched on


class Code(NamedTuple):
    # Lists every folder to wire, given the agent's usual one.
    profiles: Callable[[Path, Machine], list[Path]] = lambda home, machine: [home]
    # Runs in each wired folder after the edits, on setup and on uninstall.
    after_edits: Callable[[Wiring, Path, Findings], None] = lambda wiring, folder, findings: None
    # Checks that only doctor makes, since they are slow or depend on the place.
    diagnose: Callable[[Wiring], Iterable[Finding]] = lambda wiring: ()
    plugin: Callable[[Wiring], Plugin | None] = lambda wiring: None
    live: Live | None = None


def of(agent: str) -> Code:
    """The `CODE` of the module here that is named for the agent, if there is one."""
    module = f"{__package__}.{agent}"
    return import_module(module).CODE if find_spec(module) else Code()


def folders(manifest: Manifest, target: Target) -> list[Path]:
    """The agent's home, and those of its profiles."""
    return of(manifest.id).profiles(manifest.home(target), target.machine)
