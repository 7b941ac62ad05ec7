"""What makes Claude Code ignore a whole settings file, and our hooks with it.

Claude Code's schema is private and far larger. These rules cover hooks and the keys most often
typed. tests/e2e/test_dead_installs.py holds them to the real Claude Code.
"""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from types import UnionType
from typing import Any
from urllib.parse import urlsplit

from timeaware.formats import values
from timeaware.formats.text import KeyPath

from ..finding import Finding

# Hooks for these events can refuse a call, so one faulty entry voids the whole file.
# Under any other event, Claude Code skips just the faulty entry.
GUARDS = ("PreToolUse", "PermissionRequest")
MODES = ("acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan")


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _is_url(value: Any) -> bool:
    """Whether a value parses as a URL. A variable may stand in the path, but not for the port."""
    try:
        parts = urlsplit(value if isinstance(value, str) else "")
        _ = parts.port  # Raises if it is not a number.
    except ValueError:
        return False
    return bool(parts.scheme)


# A shape is a type, a tuple of choices, a test, a list of its items' shape, or a dict of its keys'
# shapes. There "*" stands for every key, and a key that ends in "!" is required.
ANY_HANDLER = {
    "timeout": lambda seconds: _is_number(seconds) and seconds > 0,
    "if": str,
    "once": bool,
    "statusMessage": str,
}
HANDLERS: dict[str, dict[str, Any]] = {
    "command": {
        "command!": str,
        "args": [str],
        "shell": ("bash", "powershell"),
        "async": bool,
        "asyncRewake": bool,
    },
    "prompt": {"prompt!": str, "model": str},
    "agent": {"prompt!": str, "model": str},
    "http": {"url!": _is_url, "headers": {"*": str}, "allowedEnvVars": [str]},
    "mcp_tool": {"server!": str, "tool!": str, "input": dict},
}
GROUP = {"matcher": str, "hooks!": [{"type!": tuple(HANDLERS)}]}
SETTINGS = {
    "permissions": {
        **dict.fromkeys(("allow", "ask", "deny"), list),
        "additionalDirectories": [str],
        "defaultMode": MODES,
    },
    "statusLine": {"type!": ("command",), "command!": str, "padding": _is_number},
    "enabledPlugins": {"*": bool | list},
    "cleanupPeriodDays": lambda days: _is_number(days) and days > 0 and days % 1 == 0,
    **dict.fromkeys(("env", "sandbox"), dict),
    **dict.fromkeys(("apiKeyHelper", "language", "model", "outputStyle"), str),
    **dict.fromkeys(("alwaysThinkingEnabled", "disableAllHooks", "includeCoAuthoredBy"), bool),
    **dict.fromkeys(("enableAllProjectMcpServers", "spinnerTipsEnabled"), bool),
}


def why_ignored(path: Path, settings: dict[str, Any]) -> Finding | None:
    faults = [*_faults(settings, SETTINGS, ()), *_in_guards(settings), *_misplaced(settings)]
    if not faults:
        return None
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in faults[0])
    problem = f"{path}: Claude Code ignores this whole file, since {place[1:]} is not valid"
    return Finding(problem, "Correct it; `claude doctor` has the details.")


def _in_guards(settings: dict[str, Any]) -> Iterator[KeyPath]:
    for event in GUARDS:
        groups = values.at(settings, ("hooks", event))
        if groups is None:
            continue
        if faults := list(_faults(groups, [GROUP], ("hooks", event))):
            yield from faults
            continue
        for index, group in enumerate(groups):
            for inner, handler in enumerate(group["hooks"]):
                shape = ANY_HANDLER | HANDLERS[handler["type"]]
                yield from _faults(handler, shape, ("hooks", event, index, "hooks", inner))


def _misplaced(settings: dict[str, Any]) -> Iterator[KeyPath]:
    """Yields guard events pasted a level too high or too low, or parked under an unknown key."""
    hooks = settings.get("hooks")
    places: list[KeyPath] = [(), *((key,) for key in settings if key != "hooks")]
    places += [("hooks", key) for key in hooks] if isinstance(hooks, dict) else []
    for place, event in product(places, GUARDS):
        groups = values.at(settings, (*place, event))
        if groups and isinstance(groups, list):
            yield (*place, event)


def _faults(value: Any, shape: Any, place: KeyPath) -> Iterator[KeyPath]:
    if isinstance(shape, dict) and isinstance(value, dict):
        for name, inner in shape.items():
            for key in value if name == "*" else [name.removesuffix("!")]:
                if key in value or name.endswith("!"):
                    yield from _faults(value.get(key), inner, (*place, key))
    elif isinstance(shape, list) and isinstance(value, list):
        for index, item in enumerate(value):
            yield from _faults(item, shape[0], (*place, index))
    elif not _fits(value, shape):
        yield place


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, tuple):
        return value in shape
    if isinstance(shape, type | UnionType):
        return isinstance(value, shape)
    return callable(shape) and bool(shape(value))
