"""Claude Code, as of 2.1.358: faults in its settings, our plugin in it, and its live check."""

import json
from pathlib import Path
from typing import Any

from timeaware.formats import values

from ..finding import Finding, Findings
from . import switches
from .claude_settings import why_ignored
from .code import CHECK_NAME, CHECK_PROMPT, Code, Invocation, Live, LiveRun, Plugin
from .wiring import Wiring

REGISTRY = "{user}/plugins/installed_plugins.json"
# A later file outranks an earlier one, and a managed one all the others.
SETTINGS = ["{user}/settings.json", "{project}/settings.json", "{project}/settings.local.json"]
MANAGED = [
    "{system}/managed-settings.json",
    "{system}/managed-settings.d/*.json",
    "{user}/remote-settings.json",
]
OTHER_ROUTES = (
    "ANTHROPIC_AUTH_TOKEN",
    "ANTHROPIC_CUSTOM_HEADERS",
    "ANTHROPIC_UNIX_SOCKET",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "CLAUDE_CODE_USE_ANTHROPIC_AWS",
    "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD",
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_FOUNDRY",
    "CLAUDE_CODE_USE_GATEWAY",
    "CLAUDE_CODE_USE_MANTLE",
    "CLAUDE_CODE_USE_VERTEX",
)


def after_edits(wiring: Wiring, folder: Path, findings: Findings) -> None:
    if found := _installed_plugin(wiring):
        name, install = found
        does = "stands aside for setup's hooks" if wiring.with_hooks else "gives notes by itself"
        problem = f"The timeaware plugin {install.get('version')} is installed, and {does}"
        fix = f"To remove it, run: claude plugin uninstall {name}"
        findings.warnings.append(Finding(problem, fix))
    document = wiring.draft.opened(folder / "settings.json")
    if wiring.with_hooks and document:
        findings.obstacles += filter(None, [why_ignored(document.path, document.value or {})])


def plugin(wiring: Wiring) -> Plugin | None:
    if not (found := _installed_plugin(wiring)):
        return None
    name, install = found
    root = Path(install["installPath"])
    hook = root / ".claude-plugin/timeaware-hook"
    is_managed = _is_on(name, MANAGED, wiring)  # A managed plugin's hooks count as system's.
    obstacles = [
        finding
        for switch, finding in switches.findings(wiring, situational=False)
        if not switch.spares_plugin and (not is_managed or "system" in switch.scopes)
    ]
    obstacles += _ignored_choice(name, wiring)
    if not hook.is_file():
        fix = f"Run: claude plugin uninstall {name}, and then: claude plugin install {name}"
        obstacles.append(Finding(f"{root}: the plugin's files are missing", fix))
    is_on_elsewhere = _is_on(name, [SETTINGS[0], *MANAGED], wiring)
    return Plugin(
        str(install.get("version")),
        hook,
        probe_environ={"CLAUDE_PLUGIN_DATA": "", "CLAUDE_PROJECT_DIR": ""},
        is_project_only=bool(install.get("projectPath")) or not is_on_elsewhere,
        obstacles=obstacles,
        recorded_in=list(switches.agents_files([REGISTRY, *SETTINGS, *MANAGED], "json", wiring)),
    )


def _installed_plugin(wiring: Wiring) -> tuple[str, dict[str, Any]] | None:
    """The name and record of our plugin, if a Claude Code session here would load it."""
    if wiring.target.is_system:
        return None
    (registry,) = switches.agents_files([REGISTRY], "json", wiring).values()
    plugins = values.at(registry, ("plugins",))
    for name, installs in plugins.items() if isinstance(plugins, dict) else ():
        is_ours = name.startswith("timeaware@") and isinstance(installs, list)
        if is_ours and _is_on(name, SETTINGS + MANAGED, wiring):
            for install in installs:
                if _applies(install, wiring.target.machine.cwd):
                    return name, install
    return None


def _is_on(name: str, patterns: list[str], wiring: Wiring) -> bool:
    files = switches.agents_files(patterns, "json", wiring).values()
    choices = (values.at(content, ("enabledPlugins", name)) for content in reversed(files))
    return next((choice for choice in choices if choice is not None), None) is True


def _ignored_choice(name: str, wiring: Wiring) -> list[Finding]:
    """Findings if Claude Code ignores every settings file that turns the plugin on."""
    reasons = [
        why_ignored(path, content)
        for path, content in switches.agents_files(SETTINGS, "json", wiring).items()
        if values.at(content, ("enabledPlugins", name)) is True
    ]
    is_off = all(reasons) and not _is_on(name, MANAGED, wiring)
    return list(filter(None, reasons)) if is_off else []


def _applies(install: Any, folder: Path) -> bool:
    if not isinstance(install, dict) or not isinstance(install.get("installPath"), str):
        return False
    project = install.get("projectPath")
    return not isinstance(project, str) or folder.is_relative_to(project)


def may_start_here(wiring: Wiring) -> bool:
    """Whether Claude Code trusts this folder. With -p it would run a project's hooks unasked.

    Trust in a folder above the project is not counted: a fresh clone may lie in any.
    """
    machine = wiring.target.machine
    record = machine.expand(["$CLAUDE_CONFIG_DIR/.claude.json", "~/.claude.json"], machine.home)
    projects = values.at(switches.parsed(record, "json", wiring), ("projects",))
    here = (machine.cwd, *machine.cwd.parents)
    return any(
        values.at(projects, (folder.as_posix(), "hasTrustDialogAccepted")) is True
        for folder in here
        if folder.is_relative_to(machine.project)
    )


def live_invocation(run: LiveRun) -> Invocation:
    """Routes Claude Code to the scripted model by --settings, which beats files and variables."""
    environ = {
        **run.environ,
        **dict.fromkeys(OTHER_ROUTES, ""),
        "ANTHROPIC_BASE_URL": run.url,
        "ANTHROPIC_API_KEY": CHECK_NAME,  # With no key, the person's login would be sent.
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    settings = run.write("settings.json", json.dumps({"apiKeyHelper": "", "env": environ}))
    isolation = ["--no-session-persistence", "--strict-mcp-config", "--tools", ""]
    return Invocation(["-p", CHECK_PROMPT, *isolation, "--settings", settings], environ)


CODE = Code(after_edits=after_edits, plugin=plugin, live=Live(live_invocation, may_start_here))
