"""Codex, as of 0.177.3: its trust in our hooks, what it says of them, and its live check."""

import re
from collections.abc import Iterator

from ...finding import Finding
from ..code import CHECK_NAME, CHECK_PROMPT, CannotCheck, Code, Invocation, Live, LiveRun
from ..wiring import Wiring
from . import trust

# Plugins and apps bring MCP servers of their own, and look for updates.
ISOLATION = ["--disable", "plugins", "--disable", "apps", "-c", "analytics.enabled=false"]


def live_invocation(run: LiveRun) -> Invocation:
    provider = f"{{name='{CHECK_NAME}',base_url='{run.url}/v1',wire_api='responses'}}"
    settings = [
        f"model_provider='{CHECK_NAME}'",
        f"model_providers.{CHECK_NAME}={provider}",
        f"mcp_servers={{{','.join(_servers_off(run))}}}",
    ]
    flags = [
        "--skip-git-repo-check",
        "--ephemeral",
        "--sandbox",
        "read-only",
        "--model",
        CHECK_NAME,
    ]
    for setting in settings:
        flags += ["-c", setting]
    return Invocation(["exec", *flags, *ISOLATION, CHECK_PROMPT])


def _servers_off(run: LiveRun) -> list[str]:
    """A whole entry that turns off each MCP server. Codex has no flag, and refuses half entries."""
    entries = []
    try:
        for listed in run.ask(Invocation(["mcp", "list", "--json", *ISOLATION])):
            is_local = listed["transport"]["type"] == "stdio"
            place = f"command='{CHECK_NAME}'" if is_local else f"url='{run.url}'"
            entries.append(f"{_quoted(listed['name'])}={{enabled=false,{place}}}")
    except (LookupError, TypeError):
        raise CannotCheck(
            "`codex mcp list` failed, so its MCP servers cannot be kept off"
        ) from None
    return entries


def _quoted(name: str) -> str:
    """A TOML key that stays text also for cmd.exe, through which npm starts Codex on Windows."""
    escaped = re.sub(r"[^\w-]", lambda mark: f"\\U{ord(mark[0]):08x}", name)
    return f'"{escaped}"'


def diagnose(wiring: Wiring) -> Iterator[Finding]:
    from . import server  # Late, since only doctor starts a process here.

    return server.diagnose(wiring)


CODE = Code(
    after_edits=trust.after_edits,
    diagnose=diagnose,
    # Codex loads nothing from a project that is not trusted.
    live=Live(live_invocation, may_start_here=lambda _: True),
)
