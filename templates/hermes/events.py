# Written by timeaware setup, checksum 000000000000.
"""Sends the runtime a session's events. Whatever goes wrong, Hermes goes on with no note."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

TIMEOUT = 3
ONE_SHOT = {"-q", "--query", "-z", "--oneshot"}
OUTPUT_KEPT = 16000  # enough to hold a tool's summary

# One gateway serves many sessions from many threads. Tool calls name only their session's id.
_sessions: dict[str, dict[str, Any]] = {}
_lock = threading.Lock()


def memory_of(session_id: str) -> dict[str, Any]:
    with _lock:
        _sessions[session_id] = _sessions.pop(session_id, {})
        if len(_sessions) > 1000:
            del _sessions[next(iter(_sessions))]
        return _sessions[session_id]


def memories() -> list[dict[str, Any]]:
    with _lock:
        return list(_sessions.values())


def tell(session_id: str, **event: Any) -> str:
    known = memory_of(session_id)
    root = known.get("root", session_id)
    event.update(session=root, subagent="" if root == session_id else session_id)
    event["platform"] = memory_of(root).get("platform")
    # Outside the CLI the process is a server, which a session may outlive.
    event.update(process=os.getpid() if event["platform"] == "cli" else None)
    event.update(ends_waits=True, tells_running=True)
    event["headless"] = event["platform"] == "cron" or not ONE_SHOT.isdisjoint(sys.argv)
    event["folder"] = os.environ.get("TERMINAL_CWD") or os.getcwd()
    with suppress(ImportError):
        from hermes_time import get_timezone

        event["zone"] = getattr(get_timezone(), "key", None)
    return ask(event)


def ask(event: dict[str, Any]) -> str:
    windows = sys.platform == "win32"
    system = "C:/ProgramData/timeaware" if windows else "/usr/local/share/timeaware"
    name = "timeaware-hook.cmd" if windows else "timeaware-hook"
    with suppress(Exception):
        launchers = (Path.home() / ".local/share/timeaware" / name, Path(system, name))
        launcher = next(filter(Path.exists, launchers))
        command = ["/bin/sh", str(launcher), "shim", "hermes"]
        # Not subprocess.run: on Windows it waits for the pipes even after its timeout.
        child = subprocess.Popen(
            f'cmd /d /s /c ""{launcher}" shim hermes"' if windows else command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        try:
            output, _ = child.communicate(
                json.dumps({"v": 1, **event}, default=str).encode(), TIMEOUT
            )
        finally:
            child.kill()
            child.wait()
        text = json.loads(output)["text"]
        return text if isinstance(text, str) else ""
    return ""


def guarded(handler: Callable[..., Any]) -> Callable[..., Any]:
    def call(**fields: Any) -> Any:
        with suppress(Exception):
            return None if _in_background_review() else handler(**fields)
        return None

    return call


def _in_background_review() -> bool:
    """Whether this is Hermes' review: a throwaway fork that uses the session's own id."""
    provenance = sys.modules.get("tools.skill_provenance")
    in_review = getattr(provenance, "is_background_review", bool)
    return threading.current_thread().name == "bg-review" or bool(in_review())
