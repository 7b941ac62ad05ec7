"""What came of writing a plan."""

from typing import NamedTuple

from timeaware.runtime.base.errors import TimeawareError

from .change import Change
from .planning.plan import Plan


class Written(NamedTuple):
    """The changes that were made for one agent, and the error that stopped the rest."""

    changes: list[Change]
    error: TimeawareError | None = None


class Applied(NamedTuple):
    plan: Plan
    agents: list[Written]  # in the plan's order
    shared: list[Change]

    @classmethod
    def as_planned(cls, plan: Plan) -> "Applied":
        """What would come of it, if every write went well."""
        return cls(plan, [Written(agent.changes) for agent in plan.agents], plan.shared)
