"""The launcher's entry point, and the only catch-all: whatever happens, the turn goes on."""

from __future__ import annotations

import json
import os
import sys

from . import LAUNCHER_COMMANDS, adapters, settings
from .base import clock, paths, time_limits
from .base.values import digest_of_bytes
from .handling import handler, shared_server
from .handling.surroundings import Hook, deadline_variable
from .store import traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LARGEST_PAYLOAD = 32 * 2**20
MOST_VALUES = 500_000
SHIM_REQUESTS = ("command", "deadline", "hurry", "sessions", "status_line")
PAYLOAD_WAIT = 1
LONGEST_RUN = 1.8  # With the start of Python, under 2 s.


def main(install: str) -> None:
    install = os.path.abspath(install)
    paths.find_home(install)
    arguments = sys.argv[1:] or ["--help"]
    if arguments == ["statusline"]:  # A status line is drawn often, so it skips argparse.
        from .commands import statusline

        statusline.print_and_exit(install)
    if arguments[0] in (*LAUNCHER_COMMANDS, "-h", "--help") or _is_mistyped(arguments[0]):
        from .commands import launcher

        sys.exit(launcher.main(arguments, install))
    try:
        try:
            time_limits.exit_after(LONGEST_RUN)
            _serve(arguments, install)
        except Exception as error:
            _leave_trace(error, arguments, install)
    finally:
        os._exit(0)  # Skips the interpreter's slow shutdown.


def _is_mistyped(name: str) -> bool:
    """An unknown name is a typo, unless a payload follows: a later release may know that agent."""
    if adapters.exists(name):
        return False
    if sys.stdin is None or sys.stdin.isatty():
        return True
    try:
        return not time_limits.within(PAYLOAD_WAIT, lambda: os.read(sys.stdin.fileno(), 1))
    except OSError:
        return True


def _serve(arguments: list[str], install: str) -> None:
    raw = _read_input()
    if raw is None or _has_too_many_values(raw):
        _leave_trace(None, arguments, install)
        return
    if not raw:
        return
    payload = json.loads(raw.decode(errors="replace").lstrip("\ufeff"))  # Cursor may send two BOMs.
    name, *own_arguments = arguments
    if name == "shim" and payload.get("kind") in SHIM_REQUESTS:
        from .commands import shim_requests

        _print(shim_requests.answer(payload, own_arguments[0], install))
        return
    adapter = adapters.named(name)
    event = adapter.read(payload, own_arguments)
    if event is None or not event.session:
        _print(adapter.answer(payload, adapters.Reply()))
        return
    shared_server.drop_foreign_settings(event, install)
    chosen = settings.load(event.agent, install, event.folder)
    hook = Hook(event=event, payload_hash=digest_of_bytes(raw), settings=chosen, install=install)
    shown, goes_on = _for_the_person(hook)
    if not goes_on:
        _print(adapter.answer(payload, adapters.Reply(instead=shown)))
        return
    reply = adapters.Reply(note=handler.handle(hook), visible=chosen.visible, beside=shown)
    _print(adapter.answer(payload, reply))
    _after_the_answer(hook)


def _after_the_answer(hook: Hook) -> None:
    event, chosen, install = hook.event, hook.settings, hook.install
    if hook.needs_caller and event.is_activity:
        from .alerts import starting

        starting.ensure_caller(event.agent, install, chosen.state_folder)
    if event.kind == "prompt" and handler.is_active(hook):
        from .store import upkeep

        upkeep.run_if_due(chosen.state_folder, install, clock.now())


def _for_the_person(hook: Hook) -> tuple[str, bool]:
    """Returns the text to show the person, and whether the event should still be handled."""
    event = hook.event
    has_variable = event.kind == "start" and event.abilities.shows_messages and deadline_variable()
    if event.command is None and not has_variable:
        return "", True
    from .commands import typed

    if has_variable:
        return typed.about_the_variable(hook), True
    answer = typed.answer(hook)
    return answer.shown, answer.starts_turn


def _read_input() -> bytes | None:
    """An oversized payload is still drained, so that the agent's write does not fail."""
    chunks, size = [], 0
    while chunk := sys.stdin.buffer.read(2**16):
        size += len(chunk)
        if size <= LARGEST_PAYLOAD:
            chunks.append(chunk)
    return b"".join(chunks) if size <= LARGEST_PAYLOAD else None


def _has_too_many_values(raw: bytes) -> bool:
    """Guards memory: a parsed tiny list takes 25 times its bytes. Commas in strings count too."""
    return len(raw) > MOST_VALUES and sum(map(raw.count, b",[{")) > MOST_VALUES


def _print(answer: dict[str, Any] | None) -> None:
    if answer is not None:
        sys.stdout.write(json.dumps(answer))
        sys.stdout.flush()


def _leave_trace(error: Exception | None, arguments: list[str], install: str) -> None:
    """Records an error for `doctor`. None stands for a payload that was too large to read."""
    agent = arguments[-1] if arguments[0] == "shim" else arguments[0]
    chosen = settings.load(agent, install)
    if not chosen.enabled or chosen.too_new or paths.in_foreign_home(chosen.state_folder):
        return
    if error:
        traces.log_error(chosen.state_folder, agent, error)
    elif agent.isalnum():
        traces.mark(chosen.state_folder, agent, "skipped", clock.now())
