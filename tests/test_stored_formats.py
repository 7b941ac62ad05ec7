"""Version 1 of what is stored, written out. Later releases must pass these unchanged."""

import json

from tests.support.sandbox import MONDAY, posix_only
from timeaware.install.agents import manifest
from timeaware.runtime.base.durations import DAY
from timeaware.runtime.store.formats.key import Key

SESSION = "sessions/claude-db5bda0c50d9"
STATE = {
    "v": 1,
    "agent": "claude",
    "session": "s",
    "started": MONDAY,
    "last_activity": MONDAY,
    "readers": {"": {"started": MONDAY, "failures": {}, "introduced": True, "stamped": MONDAY}},
}
ROW = {
    "v": 1,
    "kind": "call",
    "tool": "Bash",
    "args_hash": "0123456789ab",
    "started_at": "2026-12-15T06:49:59.000Z",
    "finished_at": "2026-12-15T06:50:00.000Z",
    "success": False,
    "agent": "claude",
    "session": "s",
}
COMMANDS = {
    "claude": 'sh "{launcher}" claude 2>/dev/null || true',
    "codex": 'sh "{launcher}" codex 2>/dev/null || true',
    "copilot": 'sh "{launcher}" copilot {event} 2>/dev/null || true',
    "cursor": """sh -c 'sh "{launcher}" "$0" 2>/dev/null || true' cursor""",
    "gemini": 'test -f "{launcher}" && exec sh "{launcher}" gemini 2>/dev/null || true',
}


def test_settings_state_and_ledger(box):
    box.configure(v=1, gap="1h", agents={"claude": {"stamp": "full"}})
    box.write(box.state / f"{SESSION}.json", STATE)
    box.write(box.state / f"{SESSION}.jsonl", json.dumps(ROW) + "\n")
    prompt = {"hook_event_name": "UserPromptSubmit", "session_id": "s"}
    assert "-08:00. 1d since" in box.hook("claude", stdin=prompt, at=MONDAY + DAY).out
    keyed = ROW | {"args_hash": Key(str(box.state)).keyed(ROW["args_hash"])}
    assert box.timeaware("ledger", "--failed", "--json").json.items() >= keyed.items()


def test_hook_commands():
    assert {agent: manifest.load(agent).command["posix"] for agent in COMMANDS} == COMMANDS


@posix_only
def test_receipt_dropped_file_and_backup(box):
    command = COMMANDS["claude"].format(launcher="$HOME/.local/share/timeaware/timeaware-hook")
    path = box.write(
        ".claude/settings.json",
        json.dumps({"hooks": {"Stop": [{"hooks": [{"command": command}]}]}}),
    )
    skill = box.write(
        ".claude/skills/timeaware/SKILL.md", "Written by timeaware setup, checksum 10e3dfb379aa.\n"
    )
    undo = {str(path): {'["hooks"]': "null", '["hooks", "Stop"]': None}}
    box.write(
        box.records / "receipts/claude.user.json",
        {"v": 1, "homes": [str(path.parent)], "undo": undo},
    )
    box.timeaware("uninstall", "--yes")
    assert path.read_text() == '{"hooks": null}' and not skill.exists()

    about = {
        "v": 1,
        "path": str(path),
        "created_at": ROW["started_at"],
        "reason": "setup",
        "mode": 384,
    }
    box.write(box.records / "backups/20261214-224959-abcdef.json", about)
    box.write(box.records / "backups/20261214-224959-abcdef.bak", "{}")
    box.timeaware("restore", "20261214-224959-abcdef", "--yes")
    assert path.read_text() == "{}"
