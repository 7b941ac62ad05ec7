"""Codex 0.177.3 has no flag that turns all MCP servers off, so each is named."""

import re

from .trial import NAME, PROMPT, Start, Trial, Unsafe

# Plugins and apps bring MCP servers of their own, and look for updates.
ALONE = ["--disable", "plugins", "--disable", "apps", "-c", "analytics.enabled=false"]


def start(trial: Trial) -> Start:
    provider = f"{{name='{NAME}',base_url='{trial.url}/v1',wire_api='responses'}}"
    settings = [
        f"model_provider='{NAME}'",
        f"model_providers.{NAME}={provider}",
        f"mcp_servers={{{','.join(_servers_off(trial))}}}",
    ]
    flags = ["--skip-git-repo-check", "--ephemeral", "--sandbox", "read-only", "--model", NAME]
    for setting in settings:
        flags += ["-c", setting]
    return Start(["exec", *flags, *ALONE, PROMPT])


def _servers_off(trial: Trial) -> list[str]:
    """Each entry is whole, since Codex refuses half of one where its own is not loaded."""
    entries = []
    try:
        for server in trial.ask(Start(["mcp", "list", "--json", *ALONE])):
            is_local = server["transport"]["type"] == "stdio"
            place = f"command='{NAME}'" if is_local else f"url='{trial.url}'"
            entries.append(f"{_quoted(server['name'])}={{enabled=false,{place}}}")
    except (LookupError, TypeError):
        raise Unsafe("`codex mcp list` failed, so its MCP servers cannot be kept off") from None
    return entries


def _quoted(name: str) -> str:
    """A TOML key that stays text also for cmd.exe, through which npm starts Codex on Windows."""
    escaped = re.sub(r"[^\w-]", lambda mark: f"\\U{ord(mark[0]):08x}", name)
    return f'"{escaped}"'
