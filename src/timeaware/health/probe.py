"""Runs what is installed as the agent would, with a scratch state folder."""

import json
import shlex
import subprocess
import tempfile
from string import Template

from timeaware.install.agents.code import Plugin
from timeaware.install.agents.wiring import Wiring
from timeaware.install.edits import Hooks
from timeaware.install.launcher import hook_command
from timeaware.runtime.core.note import LABEL

SHIM_PROMPT = {"v": 1, "kind": "prompt", "session": "probe", "human": True, "can_speak": True}
# Whatever the user's settings, these make a first prompt speak.
SPEAKING = {"TIMEAWARE_ENABLED": "true", "TIMEAWARE_BASELINE": "true", "TIMEAWARE_DEBUG": "false"}
WAIT = 20


def why_silent(wiring: Wiring) -> str | None:
    """Why the installed hook gives no note for a test prompt, or None if it gives one."""
    return _why_no_note(_command(wiring), wiring)


def why_plugin_is_silent(wiring: Wiring, plugin: Plugin) -> str | None:
    command = _in_shell(f"sh {shlex.quote(plugin.hook.as_posix())}", wiring)
    return _why_no_note(command, wiring, **plugin.probe_environ)


def _why_no_note(command: list[str] | None, wiring: Wiring, **variables: str) -> str | None:
    if command is None:
        return "the shell that runs it was not found"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        environ = {**wiring.target.machine.environ, **SPEAKING, "TIMEAWARE_STATE_DIR": scratch}
        environ |= {"TIMEAWARE_ALERTS": "false", **variables}
        payload = json.dumps(wiring.manifest.probe or SHIM_PROMPT).encode()
        try:
            result = subprocess.run(
                command, input=payload, env=environ, capture_output=True, timeout=WAIT
            )
        except (OSError, subprocess.TimeoutExpired):
            return "it does not start, or does not end"
    if result.returncode:
        return f"it exits {result.returncode}"
    if LABEL.encode() not in result.stdout:
        return "it prints no note"
    return None if result.stdout.rstrip().endswith(b"}") else "its answer is not JSON"


def _command(wiring: Wiring) -> list[str] | None:
    manifest, target = wiring.manifest, wiring.target
    windows = target.machine.os == "windows"
    hooks = next((edit for edit in manifest.edits(target.scope) if isinstance(edit, Hooks)), None)
    if hooks is None:
        launcher = str(target.install / hook_command.LAUNCHER)
        return [*([f"{launcher}.cmd"] if windows else ["/bin/sh", launcher]), "shim", manifest.id]
    # The wanted entry is probed. An installed one that differs is reported as outdated.
    entry = hooks.wanted(wiring.draft, hooks.events[0])
    keys = ("commandWindows", "powershell", "command") if windows else ("bash", "command")
    return _in_shell(next(entry[key] for key in keys if key in entry), wiring)


def _in_shell(line: str, wiring: Wiring) -> list[str] | None:
    environ, windows = wiring.target.machine.environ, wiring.target.machine.os == "windows"
    for name, *flags in wiring.manifest.shell["windows" if windows else "posix"]:
        if shell := wiring.target.machine.program(Template(name).safe_substitute(environ)):
            return [shell, *flags, line]
    return None
