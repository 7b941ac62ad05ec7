"""Finds our plugin in Claude Code 2.1.358. Claude Code owns it, so we only ever read."""

from pathlib import Path
from typing import Any, NamedTuple

from timeaware.formats import values

from ..finding import Finding
from . import switches
from .wiring import Wiring

REGISTRY = "{user}/plugins/installed_plugins.json"
# A later file outranks an earlier one, and a managed one all the others.
SETTINGS = ["{user}/settings.json", "{project}/settings.json", "{project}/settings.local.json"]
MANAGED = [
    "{system}/managed-settings.json",
    "{system}/managed-settings.d/*.json",
    "{user}/remote-settings.json",
]


class Plugin(NamedTuple):
    name: str  # with its marketplace, as `claude plugin` takes it
    version: str
    root: Path
    is_projects: bool  # no session outside this project would load it

    @property
    def removal(self) -> str:
        return f"claude plugin uninstall {self.name}"


def enabled(wiring: Wiring) -> Plugin | None:
    """The one that a session in this folder would load."""
    if wiring.manifest.id != "claude" or wiring.target.is_system:
        return None
    (registry,) = switches.agents_files([REGISTRY], "json", wiring).values()
    plugins = values.at(registry, ("plugins",))
    for name, installs in plugins.items() if isinstance(plugins, dict) else ():
        is_ours = name.startswith("timeaware@") and isinstance(installs, list)
        if is_ours and _is_on(name, SETTINGS + MANAGED, wiring):
            for install in installs:
                if _applies(install, wiring.target.machine.cwd):
                    is_on_elsewhere = _is_on(name, [SETTINGS[0], *MANAGED], wiring)
                    is_projects = bool(install.get("projectPath")) or not is_on_elsewhere
                    root = Path(install["installPath"])
                    return Plugin(name, str(install.get("version")), root, is_projects)
    return None


def obstacles(plugin: Plugin, wiring: Wiring) -> list[Finding]:
    is_managed = _is_on(plugin.name, MANAGED, wiring)  # Then its hooks count as the system's.
    found = [
        finding
        for switch, finding in switches.findings(wiring, situational=False)
        if not switch.spares_plugin and (not is_managed or "system" in switch.scopes)
    ]
    if not (plugin.root / ".claude-plugin/timeaware-hook").is_file():
        fix = f"Run: {plugin.removal}, and then: claude plugin install {plugin.name}"
        found.append(Finding(f"{plugin.root}: the plugin's files are missing", fix))
    return found


def beside_setup(plugin: Plugin, *, with_hooks: bool) -> Finding:
    does = "stands aside for setup's hooks" if with_hooks else "gives notes by itself"
    problem = f"The timeaware plugin {plugin.version} is installed, and {does}"
    return Finding(problem, f"To remove it, run: {plugin.removal}")


def _is_on(name: str, patterns: list[str], wiring: Wiring) -> bool:
    files = switches.agents_files(patterns, "json", wiring).values()
    choices = (values.at(content, ("enabledPlugins", name)) for content in reversed(files))
    return next((choice for choice in choices if choice is not None), None) is True


def _applies(install: Any, folder: Path) -> bool:
    if not isinstance(install, dict) or not isinstance(install.get("installPath"), str):
        return False
    project = install.get("projectPath")
    return not isinstance(project, str) or folder.is_relative_to(project)
