"""Says what a shell command ran: `pytest` for `cd api && uv run pytest -x | tail`."""

from __future__ import annotations

from . import programs
from .shell import Script
from .steps import Step


class Task:
    """Runs with the same name and variant can be compared for how long they took."""

    def __init__(self, name: str, variant: str, memorable: bool) -> None:
        self.name = name
        self.variant = variant  # Empty for the whole task. It holds arguments: keep only a hash.
        self.memorable = memorable  # whether its duration says anything about the next run


def find(script: Script, every: list[Step]) -> Task | None:
    leading = _leading(every)
    named = [step for step in leading if step.program and step.weight > programs.SET_UP]
    if not named:
        return None
    # Of two that weigh the same, the earlier mostly prepares for the later.
    main = max(reversed(named), key=lambda step: (not step.background, step.weight))
    if main.weight >= programs.WORK:
        from . import variants

        memorable = script.understood and variants.is_memorable(main, leading)
        return Task(main.name, variants.of(main, leading), memorable)
    if any(not step.program for step in leading):
        return None  # The work was done by a program that has no name.
    return Task(main.name, repr(main.rest) if main.rest else "", memorable=False)


def _leading(every: list[Step]) -> list[Step]:
    """One step for each pipeline: the first that does real work, or else its first."""
    leading: list[Step] = []
    for step in every:
        if not step.piped or not leading:
            leading.append(step)
        elif leading[-1].weight < programs.WORK <= step.weight:
            leading[-1] = step
    return leading
