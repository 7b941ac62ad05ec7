"""Interactive setup: asks what the flags left open. Enter alone takes every default."""

from questionary import Choice

from timeaware import resources
from timeaware.install.agents import detect, manifest
from timeaware.install.planning import plan, status_line
from timeaware.install.planning.agent_plan import AgentPlan
from timeaware.install.request import Request
from timeaware.runtime import settings
from timeaware.runtime.base.errors import TimeawareError
from timeaware.ui import prompts


def complete(request: Request) -> None:
    if not request.named and not _pick_agents(request):
        return
    agents = plan.setup(request).agents
    _offer_status_line(request, agents)
    _offer_alerts(request, agents)
    waiting = [agent.wiring.manifest.name for agent in agents if agent.findings.wants_consent]
    if waiting:
        request.trust = prompts.trust(" and ".join(waiting))
    print()


def _offer_status_line(request: Request, agents: list[AgentPlan]) -> None:
    able = [each.wiring for each in agents if not each.error and not each.is_leaving]
    able = list(filter(status_line.is_possible, able))
    names = [wiring.manifest.name for wiring in able if not wiring.draft.receipt.status_line]
    if request.status_line is None and names and prompts.status_line(" and ".join(names)):
        request.status_line = True  # A no leaves an existing status line on.


def _offer_alerts(request: Request, agents: list[AgentPlan]) -> None:
    """Only to a person who has hooks, and whose settings do not say yes or no already."""
    source = settings.load("", str(request.target.install)).sources["alerts"]
    is_open = request.alerts is None and "alerts" not in request.settings.get("", {})
    has_hooks = any(each.needs_runtime and not each.error for each in agents)
    if is_open and source == "default" and has_hooks and not request.target.is_system:
        request.alerts = prompts.alerts() or None


def _pick_agents(request: Request) -> bool:
    target = request.target
    wanted = plan.wanted_agents(target)
    agents = [
        agent for agent in map(manifest.load, resources.agent_ids()) if agent.supports(target)
    ]
    found = [agent for agent in agents if agent.id in wanted or detect.is_present(agent, target)]
    if not found:
        return False
    choices = [Choice(agent.name, agent.id, checked=agent.id in wanted) for agent in found]
    request.named = prompts.tick("Which agents?", choices)
    request.declined = [agent.id for agent in found if agent.id not in request.named]
    if not request.named:
        raise TimeawareError("no agent was ticked, so nothing was changed", exit_code=130)
    return True
