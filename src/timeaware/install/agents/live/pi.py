"""Pi takes a provider from an extension that is loaded for one run."""

import json

from .trial import NAME, PROMPT, Start, Trial

MODEL = {
    "id": NAME,
    "name": NAME,
    "reasoning": False,
    "input": ["text"],
    "cost": {"input": 0, "output": 0, "cacheRead": 0, "cacheWrite": 0},
    "contextWindow": 200_000,
    "maxTokens": 4096,
}


def start(trial: Trial) -> Start:
    provider = {"baseUrl": trial.url, "api": "anthropic-messages", "apiKey": NAME}
    described = json.dumps({**provider, "models": [MODEL]})
    source = f'export default (pi) => pi.registerProvider("{NAME}", {described});\n'
    model = ["--extension", trial.write("provider.js", source), "--model", f"{NAME}/{NAME}"]
    return Start([*model, "--no-session", "--no-mcp", "--print", PROMPT], {"PI_OFFLINE": "1"})
