"""OpenCode 1.19 and 2.2: their folders, the slow start of version 1, and the live check."""

import json
import re
from pathlib import Path

from timeaware.formats import values

from ..finding import Finding, Findings
from ..machine import Machine, Target
from .code import CHECK_NAME, CHECK_PROMPT, CannotCheck, Code, Invocation, Live, LiveRun
from .manifest import load
from .wiring import Wiring

MODEL = f"{CHECK_NAME}/{CHECK_NAME}"
ISOLATION = {
    "OPENCODE_DB": ":memory:",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    # Else OpenCode reads config from every folder above its own. Their plugins load even so.
    "OPENCODE_DISABLE_PROJECT_CONFIG": "1",
    "npm_config_offline": "true",
}
# A plugin that turns MCP servers off in version 1. It loads last, so it also catches servers
# that other plugins add. Under --pure no plugin loads, so the config names each server too.
SERVERS_OFF = """
const config = async ({ mcp }) => {
  for (const name in mcp) mcp[name] = { ...mcp[name], enabled: false };
};
export default { id: "timeaware-check", server: async () => ({ config }) };
"""
NO_SERVERS = {"action": "mcp.use", "resource": "*", "effect": "deny"}
# Version 2 turns `enabled_providers` into policies.
ONLY_OURS = {"action": "provider.use", "resource": CHECK_NAME, "effect": "allow"}
NO_CONFIG = "`opencode debug config` failed, so its MCP servers cannot be kept off"
OVERRIDDEN = "a plugin or a wrapper overrides the check's choice of provider"


def profiles(home: Path, machine: Machine) -> list[Path]:
    """OPENCODE_CONFIG_DIR replaces the user's folder in version 2. Version 1 reads both."""
    is_users = home == load("opencode").home(Target(machine, "user"))
    if is_users and machine.environ.get("OPENCODE_CONFIG_DIR"):
        return [home, machine.expand(["$OPENCODE_CONFIG_DIR"], machine.cwd)]
    return [home]


def warn_of_slow_start(wiring: Wiring, folder: Path, findings: Findings) -> None:
    """With any plugin, OpenCode 1 and Kilo wait at start for an npm install of their own."""
    if wiring.with_hooks and not (folder / "node_modules").is_dir():
        name = "OpenCode 1" if wiring.manifest.id == "opencode" else wiring.manifest.name
        problem = f"On a closed network, any plugin makes {name} wait a minute or two at each start"
        fix = "There, set npm_config_offline=true, or fetch-retries=0 in its folder's .npmrc."
        findings.warnings.append(Finding(problem, fix))


def live_invocation(run: LiveRun) -> Invocation:
    """A variable gives a last layer of config, which picks our model and turns MCP servers off."""
    # Without a title, a second request would ask for one.
    prompt = ["--model", MODEL, "--title", CHECK_PROMPT, CHECK_PROMPT]
    version = re.search(rb"(\d+)\.\d+", run.read(Invocation(["--version"], ISOLATION)))
    if not version:
        raise CannotCheck("`opencode --version` failed, and the check depends on the version")
    if int(version[1]) < 2:
        return Invocation(["run", *prompt], _environ_of_version_1(run))
    # Without --standalone, OpenCode 2 would start or use the service of the person's sessions.
    return Invocation(["run", "--standalone", *prompt], _environ_of_version_2(run))


def _environ_of_version_1(run: LiveRun) -> dict[str, str]:
    """Each MCP server must be named, so OpenCode is asked for them first."""
    plugin = [Path(run.write("servers-off.js", SERVERS_OFF)).as_uri()]
    merged = run.ask(Invocation(["debug", "config"], _environ(run, plugin=plugin)))
    if not isinstance(merged, dict):
        raise CannotCheck(NO_CONFIG)
    if merged.get("enabled_providers") != [CHECK_NAME]:
        raise CannotCheck(OVERRIDDEN)
    servers = {name: {"enabled": False} for name in merged.get("mcp") or {}}
    return _environ(run, plugin=plugin, mcp=servers)


def _environ_of_version_2(run: LiveRun) -> dict[str, str]:
    """One policy denies every MCP server. It holds only if ours is the last layer of config."""
    environ = _environ(run, policies=[NO_SERVERS])
    layers = run.ask(Invocation(["debug", "config", "--standalone"], environ))
    if not isinstance(layers, list) or not layers:
        raise CannotCheck(NO_CONFIG)
    policies = values.at(layers[-1], ("info", "policies"))
    if not isinstance(policies, list) or NO_SERVERS not in policies or ONLY_OURS not in policies:
        raise CannotCheck(OVERRIDDEN)
    return environ


def _environ(run: LiveRun, **more_config: object) -> dict[str, str]:
    provider = {
        "npm": "@ai-sdk/anthropic",
        "options": {"baseURL": f"{run.url}/v1", "apiKey": CHECK_NAME},
        "models": {CHECK_NAME: {"limit": {"context": 200_000, "output": 4096}}},
    }
    config = {
        "provider": {CHECK_NAME: provider},
        "enabled_providers": [CHECK_NAME],
        "model": MODEL,
        "small_model": MODEL,
        "share": "disabled",
        "snapshot": False,
        **more_config,
    }
    return {**ISOLATION, "OPENCODE_CONFIG_CONTENT": json.dumps(config)}


CODE = Code(
    profiles=profiles,
    after_edits=warn_of_slow_start,
    # OpenCode keeps no record of trust, and loads whatever a project holds.
    live=Live(live_invocation, may_start_here=lambda _: False),
)
