"""In Claude Code 2.1.358, `env` in a settings file beats a variable, and --settings beats both."""

import json

from .trial import NAME, PROMPT, Start, Trial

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


def start(trial: Trial) -> Start:
    environ = {
        **trial.environ,
        **dict.fromkeys(OTHER_ROUTES, ""),
        "ANTHROPIC_BASE_URL": trial.url,
        "ANTHROPIC_API_KEY": NAME,  # With none, it would send the person's login.
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    settings = trial.write("settings.json", json.dumps({"apiKeyHelper": "", "env": environ}))
    alone = ["--no-session-persistence", "--strict-mcp-config", "--tools", ""]
    return Start(["-p", PROMPT, *alone, "--settings", settings], environ)
