"""OpenCode, as of 1.19: its slow start, and its live check."""

import json
from pathlib import Path

from ..finding import Finding, Findings
from .code import CHECK_NAME, CHECK_PROMPT, CannotCheck, Code, Invocation, Live, LiveRun
from .wiring import Wiring

MODEL = f"{CHECK_NAME}/{CHECK_NAME}"
ALONE = {
    "OPENCODE_DB": ":memory:",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    # Or it would read config from every folder above its own. Their plugins load even so.
    "OPENCODE_DISABLE_PROJECT_CONFIG": "1",
    "npm_config_offline": "true",
}
# It loads last, so it also catches the servers that other plugins add. Under --pure it does not
# load at all, which is why the config names them too.
SERVERS_OFF = """
const config = async ({ mcp }) => {
  for (const name in mcp) mcp[name] = { ...mcp[name], enabled: false };
};
export default { id: "timeaware-check", server: async () => ({ config }) };
"""


def warn_of_slow_start(wiring: Wiring, folder: Path, findings: Findings) -> None:
    """With any plugin, it waits at start for an npm install of its own."""
    if wiring.with_hooks and not (folder / "node_modules").is_dir():
        name = wiring.manifest.name
        problem = f"On a closed network, any plugin makes {name} wait a minute or two at each start"
        fix = "There, set npm_config_offline=true, or fetch-retries=0 in its folder's .npmrc."
        findings.warnings.append(Finding(problem, fix))


def live_invocation(run: LiveRun) -> Invocation:
    """A variable gives a last layer of config, in which each MCP server must be named."""
    environ = _environ(run, _servers(run))
    # Without a title, a second request would ask for one.
    return Invocation(["run", "--model", MODEL, "--title", CHECK_PROMPT, CHECK_PROMPT], environ)


def _servers(run: LiveRun) -> list[str]:
    merged = run.ask(Invocation(["debug", "config"], _environ(run, [])))
    if not isinstance(merged, dict):
        raise CannotCheck("`opencode debug config` failed, so its MCP servers cannot be kept off")
    if merged.get("enabled_providers") != [CHECK_NAME]:
        raise CannotCheck("a plugin or a wrapper overrides the check's choice of provider")
    return list(merged.get("mcp") or {})


def _environ(run: LiveRun, servers: list[str]) -> dict[str, str]:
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
        "mcp": {name: {"enabled": False} for name in servers},
        "plugin": [Path(run.write("servers-off.js", SERVERS_OFF)).as_uri()],
        "share": "disabled",
        "snapshot": False,
    }
    return {**ALONE, "OPENCODE_CONFIG_CONTENT": json.dumps(config)}


CODE = Code(
    after_edits=warn_of_slow_start,
    # It keeps no record of trust, and loads whatever a project holds.
    live=Live(live_invocation, may_start_here=lambda _: False),
)
