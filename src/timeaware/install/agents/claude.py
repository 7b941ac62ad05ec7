"""Faults that make Claude Code 2.1.358 ignore a whole settings file, our entries with it."""

from pathlib import Path
from typing import Any

from ..finding import Finding, Findings
from . import claude_plugin
from .wiring import Wiring

# The keys that people most often type by hand; the full schema is Claude Code's own.
KEY_TYPES: dict[str, Any] = {
    "permissions": dict,
    "env": dict,
    "statusLine": dict,
    "enabledPlugins": dict,
    "model": str,
    "cleanupPeriodDays": int | float,
    "disableAllHooks": bool,
    "includeCoAuthoredBy": bool,
}


def finish(wiring: Wiring, folder: Path, findings: Findings) -> None:
    if plugin := claude_plugin.enabled(wiring):
        findings.warnings.append(claude_plugin.beside_setup(plugin, with_hooks=wiring.with_hooks))
    document = wiring.draft.opened(folder / "settings.json")
    if not wiring.with_hooks or document is None:
        return
    faults = [
        key for key, kind in KEY_TYPES.items() if not isinstance(document.get(key), kind | None)
    ]
    groups = document.get("hooks", "PreToolUse")
    if isinstance(groups, list) and not all(map(_is_valid_group, groups)):
        faults.append("hooks.PreToolUse")
    if faults:
        problem = (
            f"{document.path}: Claude Code ignores this whole file, since {faults[0]} is not valid"
        )
        findings.obstacles.append(Finding(problem, "Correct it; `claude doctor` has the details."))


def _is_valid_group(group: object) -> bool:
    handlers = group.get("hooks") if isinstance(group, dict) else None
    return isinstance(handlers, list) and all(
        isinstance(handler, dict)
        and handler.get("type")
        and (handler["type"] != "command" or "command" in handler)
        for handler in handlers
    )
