"""What setup would put in place for each agent, as text to paste. No config is read."""

from dataclasses import dataclass, field

from timeaware.runtime.base.errors import TimeawareError

from .agents import manifest
from .agents.wiring import Wiring
from .edits.draft import Draft
from .planning import entries, plan
from .records.receipt import Receipt
from .request import Request


@dataclass
class Config:
    path: str
    syntax: str
    text: str  # our entries alone, as a whole document


@dataclass
class DroppedFile:
    path: str
    text: str


@dataclass
class Export:
    id: str
    name: str
    configs: list[Config] = field(default_factory=list)
    files: list[DroppedFile] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def of(request: Request) -> list[Export]:
    target = request.target
    agents = list(map(manifest.load, request.named or plan.wanted_agents(target)))
    for agent in agents:
        if request.named and not agent.supports(target):
            raise TimeawareError(f"{agent.name} has no {target.scope} scope", "Use --scope user.")
    wirings = (Wiring(agent, Draft(target, Receipt())) for agent in agents)
    return [_export(wiring) for wiring in wirings if wiring.manifest.supports(target)]


def _export(wiring: Wiring) -> Export:
    about = wiring.manifest
    draft = entries.alone(wiring, about.home(wiring.target))
    return Export(
        about.id,
        about.name,
        [Config(str(each.path), each.syntax, each.text) for each in draft.documents.values()],
        [
            DroppedFile(str(each.path), (each.after or b"").decode())
            for each in draft.files.values()
        ],
        entries.conditions(wiring),
    )
