"""OpenCode 1.19 takes a last layer of config from a variable. Each MCP server must be named."""

import json
from pathlib import Path

from .trial import NAME, PROMPT, Start, Trial, Unsafe

MODEL = f"{NAME}/{NAME}"
ALONE = {
    "OPENCODE_DB": ":memory:",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "OPENCODE_DISABLE_PROJECT_CONFIG": "1",  # Or it would look in every folder above its own.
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


def start(trial: Trial) -> Start:
    environ = _environ(trial, _servers(trial))
    # Without a title, a second request would ask for one.
    return Start(["run", "--model", MODEL, "--title", PROMPT, PROMPT], environ)


def _servers(trial: Trial) -> list[str]:
    merged = trial.ask(Start(["debug", "config"], _environ(trial, [])))
    if not isinstance(merged, dict):
        raise Unsafe("`opencode debug config` failed, so its MCP servers cannot be kept off")
    if merged.get("enabled_providers") != [NAME]:
        raise Unsafe("a plugin or a wrapper overrides the check's choice of provider")
    return list(merged.get("mcp") or {})


def _environ(trial: Trial, servers: list[str]) -> dict[str, str]:
    provider = {
        "npm": "@ai-sdk/anthropic",
        "options": {"baseURL": f"{trial.url}/v1", "apiKey": NAME},
        "models": {NAME: {"limit": {"context": 200_000, "output": 4096}}},
    }
    config = {
        "provider": {NAME: provider},
        "enabled_providers": [NAME],
        "model": MODEL,
        "small_model": MODEL,
        "mcp": {name: {"enabled": False} for name in servers},
        "plugin": [Path(trial.write("servers-off.js", SERVERS_OFF)).as_uri()],
        "share": "disabled",
        "snapshot": False,
    }
    return {**ALONE, "OPENCODE_CONFIG_CONTENT": json.dumps(config)}
