"""Pi: settings that shut us out, and its live check."""

import json
from fnmatch import fnmatch
from pathlib import Path

from timeaware.runtime.base.values import json_object

from ..change import read
from ..finding import Finding, Findings
from .code import CHECK_NAME, CHECK_PROMPT, Code, Invocation, Live, LiveRun
from .wiring import Wiring

MODEL = {
    "id": CHECK_NAME,
    "name": CHECK_NAME,
    "reasoning": False,
    "input": ["text"],
    "cost": {"input": 0, "output": 0, "cacheRead": 0, "cacheWrite": 0},
    "contextWindow": 200_000,
    "maxTokens": 4096,
}


def after_edits(wiring: Wiring, folder: Path, findings: Findings) -> None:
    """Reports Pi settings that shut our extension out, by path (`-`) or by pattern (`!`)."""
    if not wiring.with_hooks:
        return
    path = folder / "settings.json"
    listed = json_object(read(path)).get("extensions")
    rules = map(str, listed) if isinstance(listed, list) else []
    names = (
        "extensions/timeaware.js",
        "timeaware.js",
        (folder / "extensions/timeaware.js").as_posix(),
    )
    signs = {
        rule[0]
        for rule in filter(None, rules)
        for name in names
        if fnmatch(name, rule[1:].removeprefix("./"))
    }
    if "-" in signs or ("!" in signs and "+" not in signs):
        problem = f"{path}: its extensions list shuts timeaware out"
        findings.obstacles.append(
            Finding(problem, "Remove that item, or switch it on with `pi config`.")
        )


def live_invocation(run: LiveRun) -> Invocation:
    """Pi takes a provider from an extension that is loaded for one run."""
    provider = {"baseUrl": run.url, "api": "anthropic-messages", "apiKey": CHECK_NAME}
    described = json.dumps({**provider, "models": [MODEL]})
    source = f'export default (pi) => pi.registerProvider("{CHECK_NAME}", {described});\n'
    model = [
        "--extension",
        run.write("provider.js", source),
        "--model",
        f"{CHECK_NAME}/{CHECK_NAME}",
    ]
    return Invocation(
        [*model, "--no-session", "--no-mcp", "--print", CHECK_PROMPT], {"PI_OFFLINE": "1"}
    )


CODE = Code(
    after_edits=after_edits,
    # Pi loads nothing from a project that is not trusted.
    live=Live(live_invocation, may_start_here=lambda _: True),
)
