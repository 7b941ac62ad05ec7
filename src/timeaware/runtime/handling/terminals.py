"""Finds where a person reaches a session, and whether a script runs it."""

from __future__ import annotations

import os
import sys
import time

from ..base import processes
from ..core.event import Event
from . import shared_server

JUST_NOW = 10  # seconds. Linux notes the time of a terminal's last input in steps of 8.


def of(event: Event) -> tuple[str | None, bool]:
    """`tmux %3`, `pts/4` or "", or None for no news. Then, whether the run is a script's."""
    if not event.process:
        return "", False
    if sys.platform != "linux":
        pane = _pane(os.environ.get("TMUX_PANE", ""))
        return "" if pane and shared_server.has_foreign_variables(event) else pane, False
    command = processes.arguments(event.process)
    if not event.server or event.server.strip() not in command:
        return _terminal(event.process, os.environ.get("TMUX_PANE", "")), _is_script(event, command)
    return _of_a_client(event, event.process) if event.human else (None, False)


def _of_a_client(event: Event, server: int) -> tuple[str, bool]:
    """A shared server does not say which client sent a prompt.

    It is a script's run that has just begun, or else the terminal that has just had input.
    """
    folder = os.path.realpath(event.folder)
    clients = [
        each
        for each in processes.running(processes.executable(server))
        if event.server not in each.command and processes.link(each.id, "cwd") == folder
    ]
    scripts = [each for each in clients if _is_script(event, processes.arguments(each.id))]
    typed_in = [each.id for each in clients if _has_just_had_input(each.id)]
    if any(processes.age(each) < JUST_NOW or not typed_in for each in scripts):
        return "", True
    if len(typed_in) != 1:
        return "", False
    return _terminal(typed_in[0], processes.variable(typed_in[0], "TMUX_PANE")), False


def _has_just_had_input(process: int) -> bool:
    device = processes.terminal(process)
    return os.path.exists(device) and time.time() - os.path.getatime(device) < JUST_NOW


def _is_script(event: Event, command: list[str]) -> bool:
    return any(word.partition("=")[0] in event.script_words for word in command)


def _terminal(process: int, pane: str) -> str:
    device = processes.terminal(process)
    return device and (_pane(pane) or device.removeprefix("/dev/"))


def _pane(name: str) -> str:
    return f"tmux {name}" if name[:1] == "%" and name[1:].isdecimal() and len(name) <= 10 else ""
