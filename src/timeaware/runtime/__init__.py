"""The hook runtime: standard library only, Python 3.9+, copied out by setup.

Imports are the main cost of the hook, which runs on every tool call. So a quiet call must not
import `typing`, `dataclasses`, `pathlib`, `argparse` or `contextlib`, and a module that only some
events need is imported where it is used.
"""

# The launcher's own commands. Any other first argument names an adapter.
LAUNCHER_COMMANDS = (
    "ledger", "durations", "config", "show", "deadline", "hurry", "statusline", "uninstall",
)  # fmt: skip
# Used to catch a mistyped agent id. An agent that setup has wired is accepted even if not listed.
AGENTS = (
    "adal", "claude", "codex", "copilot", "cursor", "gemini", "hermes",
    "kilo", "omp", "openclaw", "opencode", "pi", "qwen",
)  # fmt: skip
