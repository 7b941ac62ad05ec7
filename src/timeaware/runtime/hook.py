"""The launcher's entry point, and the only catch-all: whatever happens, the turn goes on."""

from __future__ import annotations

import hashlib
import json
import os
import sys

from . import settings
from .base import paths, patience
from .store import handling, traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .adapters import Adapter

LARGEST_PAYLOAD = 32 * 2**20
MOST_VALUES = 500_000
LONGEST_RUN = 1.8  # With the start of Python, under 2 s.
COMMANDS = ("ledger", "config", "show", "-h", "--help")


def main(install: str) -> None:
    install = os.path.abspath(install)
    paths.find_home(install)
    arguments = sys.argv[1:] or ["--help"]
    if arguments[0] in COMMANDS:
        from .commands import launcher

        sys.exit(launcher.main(arguments, install))
    try:
        try:
            patience.exit_after(LONGEST_RUN)
            _serve(arguments, install)
        except Exception as error:
            _log(error, arguments, install)
    finally:
        os._exit(0)  # This also spares each call the interpreter's shutdown.


def _serve(arguments: list[str], install: str) -> None:
    raw = _read_input()
    if not raw or _has_too_many_values(raw):
        return None
    payload = json.loads(raw.decode(errors="replace").lstrip("\ufeff"))  # Cursor may send two.
    if arguments[0] == "shim" and payload.get("kind") == "command":
        from .commands import launcher

        return _print({"text": launcher.capture(payload["arguments"], install)})
    adapter: Adapter = __import__(f"adapters.{arguments[0]}", globals(), fromlist=["read"], level=1)
    event = adapter.read(payload, *arguments[1:])
    if event is None or not event.session:
        return _print(adapter.answer(payload, "", visible=False))
    event.payload_hash = hashlib.sha256(raw).hexdigest()[:12]
    event.subagent = event.subagent[:80]
    event.deadline = os.environ.get("TIMEAWARE_DEADLINE", "")[:100]
    chosen = settings.load(event.agent, install)
    note = "" if chosen.too_new else handling.handle(event, chosen, install)
    _print(adapter.answer(payload, note, visible=chosen.visible))
    if event.kind == "prompt" and event.time:
        from .store import upkeep

        upkeep.run_if_due(chosen.state_folder, install, event.time)
    return None


def _read_input() -> bytes:
    """An oversized payload is still drained, so that the agent's write does not fail."""
    chunks, size = [], 0
    while chunk := sys.stdin.buffer.read(2**16):
        size += len(chunk)
        if size <= LARGEST_PAYLOAD:
            chunks.append(chunk)
    return b"".join(chunks) if size <= LARGEST_PAYLOAD else b""


def _has_too_many_values(raw: bytes) -> bool:
    """Parsed, each tiny list takes some 25 times its bytes. This also counts marks in strings."""
    return len(raw) > MOST_VALUES and sum(map(raw.count, b",[{")) > MOST_VALUES


def _print(answer: dict[str, Any] | None) -> None:
    if answer is not None:
        sys.stdout.write(json.dumps(answer))
        sys.stdout.flush()


def _log(error: Exception, arguments: list[str], install: str) -> None:
    agent = arguments[-1] if arguments[0] == "shim" else arguments[0]
    chosen = settings.load(agent, install)
    if chosen.enabled and not chosen.too_new and not paths.in_foreign_home(chosen.state_folder):
        traces.log_error(chosen.state_folder, agent, error)
