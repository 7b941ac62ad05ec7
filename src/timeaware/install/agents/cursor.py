"""Cursor's own rules for hooks.json, as of its SDK 1.5.3. One fault voids the whole file."""

import json
import re
from pathlib import Path
from typing import Any

from timeaware.runtime.base.errors import TimeawareError

from ..finding import Finding, Findings
from .code import Code
from .wiring import Wiring

EVENTS = """
    sessionStart sessionEnd beforeSubmitPrompt preToolUse postToolUse postToolUseFailure
    beforeShellExecution afterShellExecution beforeMCPExecution afterMCPExecution beforeReadFile
    afterFileEdit subagentStart subagentStop preCompact stop afterAgentResponse afterAgentThought
    beforeTabFileRead afterTabFileEdit workspaceOpen
"""
FIELD_TYPES: dict[str, Any] = {
    "timeout": int | float,
    "matcher": str,
    "failClosed": bool,
    "loop_limit": int | None,
}


def after_edits(wiring: Wiring, folder: Path, findings: Findings) -> None:
    path = folder / "hooks.json"
    document = wiring.draft.opened(path)
    if not wiring.with_hooks or document is None:
        return
    if wiring.target.scope == "project" and (folder.is_symlink() or path.is_symlink()):
        problem = f"{path}: Cursor ignores a project's hooks behind a symlink"
        findings.obstacles.append(Finding(problem, "Make it a plain file in a plain folder."))
    if fault := why_ignored(document.after or b""):
        if document.before and not why_ignored(document.before):
            problem = f"our entries would make Cursor ignore this file ({fault})"
            raise TimeawareError(problem, "Use --scope system or --skill-only.", path)
        problem = f"{path}: Cursor ignores this whole file, your own hooks included ({fault})"
        findings.obstacles.append(Finding(problem, "Correct that, and Cursor will load it."))


def why_ignored(content: bytes) -> str | None:
    text = content.decode()
    if text.startswith("\ufeff"):
        return "it starts with a byte order mark"
    try:
        # Cursor strips comments in this way, even inside strings.
        config = json.loads(re.sub(r"/\*.*?\*/", "", re.sub(r"//.*", "", text), flags=re.S))
    except ValueError:
        return "a string holds // or /*, which Cursor takes for a comment"
    version = config.get("version") if isinstance(config, dict) else None
    if type(version) is not int or version < 1:
        return 'it needs "version": 1'
    if not isinstance(config.get("hooks"), dict):
        return 'it needs "hooks"'
    for event, entries in config["hooks"].items():
        if event not in EVENTS.split():
            return f"{event[:40]} is not an event"
        if not isinstance(entries, list) or not all(map(_is_valid, entries)):
            return f"an entry under {event} is not valid"
    return None


def _is_valid(entry: object) -> bool:
    if not isinstance(entry, dict) or entry.get("type", "command") not in ("command", "prompt"):
        return False
    typed = all(isinstance(entry[key], kind) for key, kind in FIELD_TYPES.items() if key in entry)
    return typed and isinstance(entry.get(entry.get("type", "command")), str)


CODE = Code(after_edits=after_edits)
