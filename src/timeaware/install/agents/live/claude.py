"""In Claude Code 2.1.358, `env` in a settings file beats a variable, and --settings beats both."""

import json

from timeaware.formats import values

from .. import switches
from ..wiring import Wiring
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


def may_start_here(wiring: Wiring) -> bool:
    """With -p it runs a project's hooks unasked, so its own record of trust must be read.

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
