"""The hook runtime: standard library only, Python 3.9+, copied out by setup.

It runs on every tool call and imports are its main cost, so `typing`, `dataclasses`, `pathlib`
and `argparse` stay off that path, and what only some events need is imported where it is used.
"""

# What the launcher answers itself. Any other first argument names an adapter.
LAUNCHER_COMMANDS = ("ledger", "durations", "config", "show", "deadline", "statusline", "uninstall")
# For telling a slip from an agent's id. One that setup has wired is known even if it is not here.
AGENTS = (
    "adal", "claude", "codex", "copilot", "cursor", "gemini", "hermes",
    "kilo", "omp", "openclaw", "opencode", "pi", "qwen",
)  # fmt: skip
