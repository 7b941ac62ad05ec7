"""What a working day costs the model, on the real Claude Code."""

from tests.e2e import reference_day
from tests.e2e.agents import Agent
from tests.e2e.clock import Clock
from tests.e2e.model import Model


def run(box):
    model = Model(Clock(box))
    _, added = reference_day.cost(box, lambda name: Agent(name, box, model), model.clock)
    model.close()
    yield "characters added over the reference day", added, 649
