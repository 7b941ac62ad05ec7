"""Checks of one agent that only doctor makes, since they are slow or depend on the place."""

from collections.abc import Callable, Iterator

from ..finding import Finding
from . import codex_server, copilot, gemini
from .wiring import Wiring

DIAGNOSE: dict[str, Callable[[Wiring], Iterator[Finding]]] = {
    "codex": codex_server.diagnose,
    "copilot": copilot.diagnose,
    "gemini": gemini.diagnose,
}
