"""Learn from the past sessions that your agents have kept."""

import argparse
import json

from timeaware.runtime.base import clock
from timeaware.runtime.base.errors import usage_error
from timeaware.runtime.when.since import HELP, seconds_back

from . import flags

EXAMPLES = """
  timeaware learn                     every agent's past sessions
  timeaware learn claude --since 7d   one agent's last week
  timeaware learn --dry-run           count them, and write nothing
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    agents = "claude, codex, copilot, hermes, kilo, omp, opencode, pi"
    add("words", metavar="AGENT", nargs="*", help=agents)
    add("--since", metavar="30d", help=f"{HELP}; default: retention")
    flags.add(parser, "--dry-run", "--json")


def run(options: argparse.Namespace) -> int:
    from timeaware.learning.run import learn
    from timeaware.ui import learnt
    from timeaware.ui.progress import with_progress

    agents, install = _agents(options.words), options.install
    since = None if options.since is None else seconds_back(options.since, install, clock.now())
    results = learn(agents, install, since, with_progress, dry_run=options.dry_run)
    if options.json:
        print(json.dumps({"schema": 1, **learnt.as_json(results, options.dry_run)}, indent=2))
    else:
        print(learnt.as_text(results, install, since, dry_run=options.dry_run))
    return int(any(result.errors for result in results))


def _agents(words: list[object]) -> list[str]:
    from timeaware.install import policy
    from timeaware.learning.sources import READERS

    named = policy.agent_ids(words)
    for agent in named:
        if agent not in READERS:
            fix = f"It can learn from {', '.join(READERS)}."
            raise usage_error(f"timeaware cannot read the past sessions of {agent}", fix)
    return named or list(READERS)
