"""Asks Codex's app server about our entries, in a scratch home since it writes many files."""

import json
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from timeaware.runtime.base.values import json_object

from ...finding import Finding
from .. import detect
from ..wiring import Wiring
from .trust import hooks_edit, trust_hash

WAIT = 30


def diagnose(wiring: Wiring) -> Iterator[Finding]:
    program = detect.binary(wiring.manifest, wiring.target.machine)
    if not program or wiring.target.is_system:
        return
    edit = hooks_edit(wiring)
    # An older Codex does not know the other events, and notes do not depend on them.
    needed = [event for event in edit.events if event not in edit.need_consent]
    entries = {event: edit.wanted(wiring.draft, event) for event in needed}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        hooks = {event: [{"hooks": [entry]}] for event, entry in entries.items()}
        Path(home, "hooks.json").write_text(json.dumps({"hooks": hooks}), encoding="utf-8")
        # With plugins on, Codex would fetch their list from GitHub.
        Path(home, "config.toml").write_text("features.plugins = false\n", encoding="utf-8")
        listed = list_hooks(program, {**wiring.target.machine.environ, "CODEX_HOME": home}, home)
    if listed is None:
        yield Finding(
            "Codex did not list its hooks, so it may be too old to have any", "Upgrade Codex."
        )
        return
    expected = {trust_hash(event, entry) for event, entry in entries.items()}
    if not expected <= {hook.get("currentHash") for hook in listed}:
        problem = "This Codex does not load our entries, or hashes them otherwise than --trust does"
        yield Finding(
            problem, "Check and approve them under /hooks in Codex, and upgrade timeaware."
        )


def list_hooks(program: str, environ: dict[str, str], cwd: str) -> list[dict[str, Any]] | None:
    requests = [
        {
            "id": 1,
            "method": "initialize",
            "params": {"clientInfo": {"name": "timeaware", "version": "1"}},
        },
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [cwd]}},
    ]
    pipes: dict[str, Any] = {
        "stdin": subprocess.PIPE,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.DEVNULL,
    }
    try:
        with subprocess.Popen(
            [program, "app-server"], env=environ, cwd=cwd, bufsize=0, **pipes
        ) as server:
            assert server.stdin and server.stdout
            timer = threading.Timer(WAIT, server.terminate)
            timer.start()
            try:
                server.stdin.write(
                    "".join(json.dumps(request) + "\n" for request in requests).encode()
                )
                answer = next(a for a in map(json_object, server.stdout) if a.get("id") == 2)
                return list(answer["result"]["data"][0]["hooks"])
            finally:
                timer.cancel()
                server.terminate()
    except (OSError, LookupError, StopIteration):
        return None
