"""Makes a release's home, by running it: `python -m tests.homes.make NAME`. See `__init__.py`."""

import base64
import json
import os
import re
import sys
import tempfile
from pathlib import Path

from tests import homes
from tests.support.sandbox import ZONE, Sandbox

from . import sessions

AGENTS = ["claude", "codex", "copilot", "gemini", "hermes", "omp", "openclaw", "opencode", "pi"]
THEIR_HOOK = {"hooks": [{"type": "command", "command": "./theirs.sh"}]}
CODEX_CONFIG = """# Mine.
model = "gpt-5"  # for now

[hooks.state."{home}/.codex/hooks.json:stop:0:0"]
trusted_hash = "sha256:theirs"

[tui]
notifications = true
"""


def write_their_files(box):
    claude = {"model": "opus", "hooks": {"Stop": [THEIR_HOOK]}}
    box.write(".claude/settings.json", json.dumps(claude, indent="\t")).chmod(0o600)
    box.write(".codex/config.toml", CODEX_CONFIG.format(home=box.home))
    box.write(".codex/hooks.json", {"hooks": {"Stop": [THEIR_HOOK]}})
    box.write(".hermes/config.yaml", "model: theirs  # mine\nplugins:\n  enabled: [memory]\n")
    box.write(".openclaw/openclaw.json", "{\r\n  // Mine.\r\n  gateway: {port: 18789},\r\n}\r\n")


def set_up(box):
    box.spawn("setup", *AGENTS, "--yes", "--trust", "--status-line", "--set", f"timezone={ZONE}")
    box.spawn("uninstall", "gemini", "--yes")
    box.spawn("config", "gap", "2h")
    box.spawn("config", "midrun", "on")
    box.spawn("config", "--agent", "codex", "interval", "5m")
    box.spawn("config", "--scope", "project", "slow_call", "45s")


def pack(box):
    """Every file, and the folders that the files do not imply."""
    packed = {}
    for path in sorted([*box.home.rglob("*"), *box.project.rglob("*")]):
        if "/runtime-" in str(path) and not path.match("timeaware_runtime/__init__.py"):
            continue
        found = path.stat()
        about = {"mode": oct(found.st_mode & 0o777), "modified": found.st_mtime_ns}
        if path.suffix == ".gz":
            packed[str(path)] = about | {"base64": base64.b64encode(path.read_bytes()).decode()}
        elif path.is_file():
            packed[str(path)] = about | {"text": path.read_bytes().decode()}
        elif path.parent.name == "users" or about["mode"] != "0o755" or not any(path.iterdir()):
            packed[str(path)] = about
    return packed


def portable(box, stored):
    """With words in place of all that belongs to this sandbox or this machine."""
    text = json.dumps(stored)
    for path in box.project, *box.project.iterdir():
        text = text.replace(homes.digest(path), f"<digest of {path}>")
    for word, value in homes.words_for(box).items():
        text = text.replace(value, f"<{word}>")
    text = re.sub(rf"{re.escape(os.uname().nodename)}pid:\[\d+\]", "laptoppid:[1]", text)
    text = re.sub(r" [0-9a-f-]{36}pid:\[\d+\]", " first-bootpid:[1]", text)
    assert str(box.folder) not in text and sys.prefix not in text
    return json.loads(text)


def ask(box):
    def answer(*query):
        return box.spawn(*query, "--json", environ={"TIMEAWARE_NOW": homes.ASKED}).out

    answers = {name: json.loads(answer(*query)) for name, query in homes.QUERIES.items()}
    ledgers = {
        session: list(map(json.loads, answer("ledger", "--session", session).splitlines()))
        for session in sessions.NAMES
    }
    return {"answers": answers, "ledgers": ledgers}


def make(scratch):
    box = Sandbox.entered(scratch / "used")
    write_their_files(box)
    original = pack(box)
    set_up(box)
    sessions.play(box)
    stored = portable(box, {"original": original, "used": pack(box)})
    # The release answers from an unpacked copy, as later ones will.
    box = Sandbox.entered(scratch / "asked")
    homes.Home(box, stored).unpack()
    return stored | portable(box, ask(box))


if __name__ == "__main__":
    os.umask(0o022)
    with tempfile.TemporaryDirectory() as scratch:
        made = make(Path(scratch).resolve())
    (homes.FOLDER / f"{sys.argv[1]}.json").write_text(json.dumps(made, indent=1) + "\n")
