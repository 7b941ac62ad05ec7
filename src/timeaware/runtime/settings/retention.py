"""How long stored data is kept, going by every layer and agent that has a say in it."""

from __future__ import annotations

from .. import AGENTS, settings
from ..base.record import Record

FOR_EVER = 2**32 - 1


class Rule(Record):
    """One agent's retention: by the files alone, and with this process's environment too."""

    in_files: int
    here: int
    compress_after: int | None


class Rules:
    """Each agent's rule. After a slip in the settings all is kept, in case that was the intent."""

    def __init__(self, install: str) -> None:
        self._install = install
        self._known: dict[str, Rule] = {}
        agents = settings.agents_named(install)
        every = [settings.load(agent, install) for agent in ["", *agents]]
        # An agent that we do not know may be a misspelt one.
        strangers = [chosen for agent, chosen in zip(agents, every[1:]) if agent not in AGENTS]
        self._at_least = max(
            [FOR_EVER if chosen.has_slip else 0 for chosen in every]
            + [_seconds(chosen) for chosen in strangers if "," in chosen.sources["retention"]]
        )
        rules = [self.of(agent) for agent in ["", *agents]]
        self.longest = max(max(rule.in_files, rule.here) for rule in rules)

    def of(self, agent: str) -> Rule:
        if agent not in self._known:
            here = settings.load(agent, self._install)
            in_files = settings.from_files(settings.own_files(self._install), agent)
            self._known[agent] = Rule(
                in_files=max(self._at_least, _seconds(in_files)),
                here=max(self._at_least, _seconds(here)),
                compress_after=here.compress_after,
            )
        return self._known[agent]


def _seconds(chosen: settings.Settings) -> int:
    return chosen.retention or FOR_EVER
