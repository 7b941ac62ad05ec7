"""Doctor's findings as text and as JSON."""

import json
from dataclasses import asdict

from timeaware import __version__
from timeaware.health.checkup import AgentHealth, Checkup
from timeaware.install.draft import Finding
from timeaware.runtime import clock, durations
from timeaware.runtime.commands.table import printable

from .result import SCHEMA
from .style import count, paint, wrap


def as_text(checkup: Checkup) -> str:
    blocks = (
        [[paint("General", "bold"), *_findings(checkup.problems, [])]] if checkup.problems else []
    )
    for agent in checkup.agents:
        title = paint(agent.name, "bold") + f" ({agent.scope} scope)"
        blocks.append([title, *_vital_signs(agent), *_findings(agent.problems, agent.notes)])
    problems = len(checkup.problems) + sum(len(agent.problems) for agent in checkup.agents)
    blocks.append([f"Found {count(problems, 'problem')}." if problems else "Found no problem."])
    return "\n\n".join("\n".join(block) for block in blocks)


def as_json(checkup: Checkup) -> str:
    agents = [
        asdict(agent)
        | {
            name: when and clock.utc(when)
            for name in ("last_fired", "last_spoke")
            for when in [getattr(agent, name)]
        }
        for agent in checkup.agents
    ]
    about = {"schema": SCHEMA, "version": __version__, "healthy": checkup.is_healthy}
    return json.dumps(
        about | {"problems": list(map(asdict, checkup.problems)), "agents": agents}, indent=2
    )


def _vital_signs(agent: AgentHealth) -> list[str]:
    if agent.answers is None:
        return (
            []
            if agent.problems
            else [_tagged("ok", "green", "The skill is installed, and no hooks.")]
        )
    fired, spoke = (
        f"{durations.brief(clock.now() - when)} ago" if when else "never"
        for when in (agent.last_fired, agent.last_spoke)
    )
    probe = [_tagged("ok", "green", "The installed hook answers a probe.")] * agent.answers
    return [*probe, _tagged("info", "dim", f"Last fired: {fired}. Last spoke: {spoke}.")]


def _findings(problems: list[Finding], notes: list[Finding]) -> list[str]:
    lines = []
    for tag, colour, findings in ("problem", "red", problems), ("note", "yellow", notes):
        for finding in findings:
            fix, *snippet = finding.fix.split("\n")
            lines += [
                _tagged(tag, colour, f"{finding.problem}."),
                _tagged("  fix", "dim", fix),
                *map(printable, snippet),
            ]
    return lines


def _tagged(tag: str, colour: str, text: str) -> str:
    return wrap(text, f"  {tag:9}").replace(tag, paint(tag, colour), 1)
