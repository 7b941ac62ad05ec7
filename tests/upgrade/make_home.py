"""How the stored home was made, once: `python -m tests.upgrade.make_home`. It needs git history."""

import json
import os
import tempfile
from pathlib import Path

from tests.support import released
from tests.support.sandbox import MONDAY, ZONE, Sandbox, payload

from . import stored_home

DAY = 86400
LAST_USED = MONDAY + 3 * DAY
AGENTS = ["claude", "codex", "copilot", "gemini", "hermes", "opencode", "pi"]
THEIR_HOOK = {"hooks": [{"type": "command", "command": "./theirs.sh"}]}
CODEX_CONFIG = """# Mine.
model = "gpt-5"  # for now

[hooks.state."{home}/.codex/hooks.json:stop:0:0"]
trusted_hash = "sha256:theirs"

[tui]
notifications = true
"""
QUERIES = {
    "config": ["config"],
    "codex config": ["config", "--agent", "codex"],
    "sessions": ["sessions", "--since", "30d"],
    "backups": ["backups"],
}


def write_their_configs(box):
    claude = {"model": "opus", "hooks": {"Stop": [THEIR_HOOK]}}
    box.write(".claude/settings.json", json.dumps(claude, indent="\t")).chmod(0o600)
    box.write(".codex/config.toml", CODEX_CONFIG.format(home=box.home))
    box.write(".codex/hooks.json", {"hooks": {"Stop": [THEIR_HOOK]}})
    box.write(".gemini/settings.json", '{\r\n  // Mine.\r\n  "ui": {"theme": "Dracula"}\r\n}\r\n')
    box.write(".hermes/config.yaml", "model: theirs  # mine\nplugins:\n  enabled: [memory]\n")
    box.write(".config/opencode/opencode.json", {"theme": "nord"})


def play(box, session, start):
    """One turn of captured payloads, through the installed launcher."""
    agent = session.partition("-")[0]
    failure = "PostToolUseFailure" if agent == "claude" else "PostToolUse.exit3"
    events = [
        (0, "SessionStart", {}),
        (1, "UserPromptSubmit", {}),
        (100, failure, {"tool_input": {"command": "pytest -q"}, "duration_ms": 90_000}),
        (200, "PostToolUse", {"tool_input": {"command": "git status"}, "duration_ms": 40}),
        (210, "Stop", {}),
    ]
    for offset, event, fields in events:
        fields |= {"tool_use_id": f"call-{offset}"} if fields else {}
        sent = payload(f"{agent}/{event}", session_id=session, cwd=str(box.project), **fields)
        box.run(["sh", box.launcher, agent], sent, environ={"TIMEAWARE_NOW": start + offset})


def make(box):
    def timeaware(*arguments):
        return released.timeaware(box, *arguments, environ={"TIMEAWARE_NOW": LAST_USED + 300})

    write_their_configs(box)
    original = stored_home.pack(box)
    timeaware("setup", *AGENTS, "--yes", "--trust", "--set", f"timezone={ZONE}")
    timeaware("uninstall", "pi", "--yes")
    timeaware("config", "gap", "2h")
    timeaware("config", "--agent", "codex", "interval", "5m")
    play(box, "claude-old", MONDAY)
    play(box, "codex-new", LAST_USED - 3600)  # Its prompt compresses the idle ledger.
    play(box, "claude-new", LAST_USED)
    answers = {name: timeaware(*query, "--json").json for name, query in QUERIES.items()}
    ledgers = {}
    for session in "claude-old", "codex-new", "claude-new":
        lines = timeaware("ledger", "--session", session, "--json").out.splitlines()
        ledgers[session] = list(map(json.loads, lines))
    used = stored_home.pack(box)
    stored_home.save(box, original=original, used=used, answers=answers, ledgers=ledgers)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve() / "box"
        folder.mkdir()
        sandbox = Sandbox(folder)
        os.environ.clear()
        os.environ.update(sandbox.first_environment())
        os.chdir(sandbox.project)
        make(sandbox)
