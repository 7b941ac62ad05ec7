"""The product's scripted model, with a script of tool calls and the test's clock."""

from typing import NamedTuple

from .protocols import ScriptedModel


class Use(NamedTuple):
    """A tool call, and how long the test's clock says that it takes."""

    tool: str
    arguments: dict
    seconds: float = 3


class Model(ScriptedModel):
    """Each request that offers tools gets the script's next step, or `done` when none is left.

    A step is a Use, a list of them to run at once, an HTTP error's number, or None for `done`.
    A function among them is called before the next step is given.
    """

    def __init__(self, clock):
        super().__init__()
        self.clock = clock
        self.script = []

    def next_step(self, request):
        if not request.get("tools"):
            return []  # A title or a summary.
        self.requests.append(request)
        while self.script and callable(self.script[0]):
            self.script.pop(0)()
        step = self.script.pop(0) if self.script else []
        if isinstance(step, Use):
            step = [step]
        if step and isinstance(step, list):
            self.clock.advance(max(use.seconds for use in step))
        return step or []
