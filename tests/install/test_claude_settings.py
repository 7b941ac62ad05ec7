# ruff: noqa: E501
"""Which settings files Claude Code ignores whole. tests/e2e/test_dead_installs.py asks the real one."""

import pytest

from .places import Place

COMMAND = {"type": "command", "command": "true"}
GROUPS = [{"hooks": [COMMAND]}]
HTTP = {"type": "http", "url": "http://127.0.0.1:1/$NAME"}
FIRST = "hooks.PreToolUse[0].hooks[0]"


def groups(value, event="PreToolUse"):
    return {"hooks": {event: value}}


def handler(value, event="PreToolUse", **keys):
    return groups([{"hooks": [value | keys]}], event)


# A file, and the place in it that we name, or None where Claude Code loads it.
CASES = [
    (handler(COMMAND, timeout=1.5, shell="bash", args=["a"], once=True, mine=1), None),
    (handler(HTTP, headers={"a": "b"}, allowedEnvVars=["NAME"]), None),
    (handler({"type": "mcp_tool", "server": "a", "tool": "b", "input": {}}), None),
    (handler({"type": "prompt", "prompt": "", "async": "no"}), None),
    (handler({"type": "agent", "prompt": "a", "model": "b"}), None),
    (groups([{"matcher": "(", "hooks": [], "description": 1}]), None),
    (groups(None), None),
    *((handler(COMMAND, event, timeout="30"), None) for event in ("PostToolUse", "Stop", "New")),
    (groups([{"matcher": {}, "hooks": [COMMAND]}], "UserPromptSubmit"), None),
    (handler(COMMAND, "PermissionRequest", timeout="30"), "hooks.PermissionRequest[0].hooks[0].timeout"),
    *((handler(COMMAND, timeout=value), f"{FIRST}.timeout") for value in ("30", 0, None, True)),
    *((groups([{"matcher": value, "hooks": []}]), "hooks.PreToolUse[0].matcher") for value in ({"tools": ["Bash"]}, ["Bash"], None)),
    *((handler(COMMAND | {key: 1}), f"{FIRST}.{key}") for key in ("type", "command", "args", "shell", "async", "asyncRewake", "if", "once", "statusMessage")),
    *((handler(HTTP, url=url), f"{FIRST}.url") for url in ("hook", "${URL}/a", "http://127.0.0.1:${PORT}/a")),
    (handler(HTTP, headers={"a": 1}), f"{FIRST}.headers.a"),
    (handler(HTTP, allowedEnvVars="NAME"), f"{FIRST}.allowedEnvVars"),
    (handler({"command": "true"}), f"{FIRST}.type"),
    (handler({"type": "prompt"}), f"{FIRST}.prompt"),
    (handler({"type": "agent", "prompt": "a", "model": 1}), f"{FIRST}.model"),
    (handler({"type": "mcp_tool", "server": "a"}), f"{FIRST}.tool"),
    (handler({"type": "mcp_tool", "server": "a", "tool": "b", "input": []}), f"{FIRST}.input"),
    (groups([{"hooks": ["true"]}]), FIRST),
    (groups([*GROUPS, COMMAND]), "hooks.PreToolUse[1].hooks"),
    (groups(GROUPS[0]), "hooks.PreToolUse"),
    ({"PreToolUse": GROUPS}, "PreToolUse"),
    ({"_disabledHooks": {"PreToolUse": GROUPS}}, "_disabledHooks.PreToolUse"),
    ({"hooks": groups(GROUPS)}, "hooks.hooks.PreToolUse"),
    ({"PreToolUse": [], "Stop": GROUPS, "env": {"PreToolUse": "a", "B": 1}}, None),
    ({"permissions": {"allow": [1], "defaultMode": "acceptEdits"}, "cleanupPeriodDays": 30.0}, None),
    *(({"permissions": {"defaultMode": mode}}, None) for mode in ("auto", "default", "dontAsk", "manual", "plan")),
    *(({"permissions": {key: "a"}}, f"permissions.{key}") for key in ("allow", "ask", "deny", "additionalDirectories", "defaultMode")),
    ({"statusLine": COMMAND | {"padding": 0}, "enabledPlugins": {"a@b": False, "c@d": ["1"]}}, None),
    ({"statusLine": {"command": "true"}}, "statusLine.type"),
    ({"statusLine": COMMAND | {"padding": "1"}}, "statusLine.padding"),
    ({"enabledPlugins": {"a@b": "yes"}}, "enabledPlugins.a@b"),
    *(({"cleanupPeriodDays": days}, "cleanupPeriodDays") for days in (0, 1.5, "3")),
    *(({key: None}, key) for key in ("permissions", "statusLine", "env", "model")),
    *(({key: 1}, key) for key in ("sandbox", "apiKeyHelper", "language", "outputStyle", "alwaysThinkingEnabled", "includeCoAuthoredBy", "enableAllProjectMcpServers", "spinnerTipsEnabled")),
]  # fmt: skip


@pytest.mark.sweep
@pytest.mark.parametrize(("settings", "fault"), CASES)
def test_the_entry_that_voids_the_file_is_named(box, settings, fault):
    box.write(".claude/settings.json", settings)
    place = Place(box, "claude")
    said = place.setup().said
    assert place.state() == ("needs-action" if fault else "current")
    assert not fault or f"since {fault} is not valid" in said
