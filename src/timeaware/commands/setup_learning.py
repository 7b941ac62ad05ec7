"""The last step of setup: to learn from past sessions, if the person wants that."""

import argparse

from timeaware.install.agents import manifest
from timeaware.install.planning.plan import Plan
from timeaware.learning import run, sources
from timeaware.learning.run import Result
from timeaware.ui.progress import with_progress


def results(plan: Plan, options: argparse.Namespace) -> list[Result]:
    """None at all where there is nothing to offer, or the offer is declined."""
    install = str(plan.request.target.install)
    wired = [each for each in plan.agents if not each.error and not each.is_leaving]
    able = [each for each in wired if each.id in sources.READERS]
    if options.learn:
        agents = [each.id for each in able]
    else:
        agents = [each.id for each in able if each.needs_runtime and run.is_new(each.id, install)]
        if not agents or not _is_wanted(agents):
            return []
    return run.learn(agents, install, None, with_progress, dry_run=options.dry_run)


def _is_wanted(agents: list[str]) -> bool:
    from timeaware.ui import prompts

    print()
    return prompts.learn(" and ".join(manifest.load(agent).name for agent in agents))
