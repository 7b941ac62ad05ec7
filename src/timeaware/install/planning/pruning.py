"""Agents that leave while others stay: which ones a prune takes, and what they leave behind."""

import os
from dataclasses import replace

from timeaware import resources

from ..agents import manifest
from ..machine import Target
from ..records import receipt
from ..request import Request
from . import agent_plan
from .agent_plan import AgentPlan


def pruned(request: Request) -> list[AgentPlan]:
    """Removal plans for the agents not named. If none is named, none is pruned."""
    policy = request.policy
    if not (policy.agents if policy.path else request.named):
        return []
    unnamed = replace(request, named=[])  # So they are not recorded as declined.
    plans = [
        agent_plan.remove(agent, unnamed)
        for agent in resources.agent_ids()
        if agent not in request.named + policy.agents
    ]
    return [plan for plan in plans if plan.error or _removes_more_than_a_decline(plan)]


def _removes_more_than_a_decline(plan: AgentPlan) -> bool:
    return bool(plan.changes) and (len(plan.changes) > 1 or not plan.wiring.draft.receipt.declined)


def keep_shared_files(plans: list[AgentPlan], target: Target) -> None:
    """Keeps a skill file that a staying agent shares, as through linked skill folders."""
    leaving = [agent.id for agent in plans if agent.is_leaving and not agent.error]
    needed = {
        os.path.realpath(target.from_portable(home) / edit.path)
        for agent in resources.agent_ids()
        if agent not in leaving
        for home in receipt.load(target, agent).homes
        for edit in manifest.load(agent).edits(target.scope)
        if edit.is_skill and isinstance(edit.path, str)
    }
    staying = [agent.wiring.draft for agent in plans if not agent.is_leaving]
    needed |= {os.path.realpath(path) for draft in staying for path in draft.touched}
    for agent in plans:
        if agent.is_leaving:
            agent.changes = [c for c in agent.changes if os.path.realpath(c.path) not in needed]
