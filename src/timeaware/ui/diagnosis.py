"""Doctor's findings as text and as JSON."""

import json
from dataclasses import asdict

from timeaware import __version__
from timeaware.health.agent_health import AgentHealth
from timeaware.health.checkup import Checkup
from timeaware.health.live import LiveCheck
from timeaware.install.finding import Finding
from timeaware.runtime.base import clock, durations
from timeaware.runtime.base.table import printable
from timeaware.terminal import Row, count, paint, table, wrap

from .json_report import SCHEMA

BASELINE_ADDED = "Your settings give a first prompt no note, so baseline was on for this check."
NOT_A_RUN = "This check is not recorded, so it does not change when the hook last ran."
IN_EMPTY_FOLDER = "It ran in an empty folder, since it has not been told to trust this one."


def starting(agent: str) -> str:
    return wrap(
        f"Starting {agent} for one prompt, against a scripted model on this machine. "
        "Your other hooks and plugins will run too, but none from a folder that it does not trust."
    )


def as_text(checkup: Checkup) -> str:
    blocks = []
    if checkup.problems:
        blocks.append([paint("General", "bold"), table(_findings(checkup.problems, []), "  ")])
    for agent in checkup.agents:
        where = "plugin" if agent.by_plugin else f"{agent.scope} scope"
        title = paint(agent.name, "bold") + f" ({where})"
        rows = _vital_signs(agent) + _findings(agent.problems, agent.warnings)
        blocks.append([title, table(rows, "  ")])
    if checkup.live:
        rows = [row for check in checkup.live for row in _live_rows(check) + _place_rows(check)]
        rows.append(_tagged("info", "dim", NOT_A_RUN))
        blocks.append([paint("Live check", "bold"), table(rows, "  ")])
    blocks.append([wrap(_summary(checkup))])
    return "\n\n".join("\n".join(block) for block in blocks)


def as_json(checkup: Checkup) -> str:
    report = asdict(checkup)
    for agent in report["agents"]:
        agent["notes"] = agent.pop("warnings")  # Scripts know warnings as `notes`.
        for name in "last_fired", "last_spoke":
            agent[name] = agent[name] and clock.utc(agent[name])
    about = {"schema": SCHEMA, "version": __version__, "healthy": not checkup.problem_count}
    return json.dumps(about | report, indent=2)


def _summary(checkup: Checkup) -> str:
    """Doctor's last line, which says "no problem" only where nothing is in doubt."""
    if checkup.problem_count:
        return f"Found {count(checkup.problem_count, 'problem')}."
    warnings = sum(len(agent.warnings) for agent in checkup.agents)
    sentences = [f"Found {count(warnings, 'warning')}."] if warnings else []
    if skipped := ", ".join(check.name for check in checkup.live if check.outcome == "skipped"):
        sentences.append(f"The live check was skipped for {skipped}, so delivery is not proved.")
    return " ".join(sentences) or "Found no problem."


def _vital_signs(agent: AgentHealth) -> list[Row]:
    if agent.answers is None:
        return [] if agent.problems else [_tagged("ok", "green", "The skill alone is installed.")]
    traces = f"The hook last ran: {_ago(agent.last_fired)}. Last note: {_ago(agent.last_spoke)}."
    rows = [_tagged("info", "dim", traces)]
    if agent.answers:
        rows.insert(0, _tagged("ok", "green", "The installed hook answers a test prompt."))
    return rows


def _live_rows(check: LiveCheck) -> list[Row]:
    if check.outcome == "skipped":
        return [_tagged("skipped", "dim", printable(f"{check.name}: {check.reason}."))]
    if check.outcome == "missing":
        rows = [_tagged("problem", "red", printable(f"{check.name}: {check.reason}."))]
        for cause in check.causes:
            rows += _finding("likely", "yellow", cause)
        return rows
    rows = [
        _tagged("ok", "green", f"{check.name} sent the model this note:"),
        Row([], check.note or "", "bold"),
    ]
    if check.baseline_added:
        rows.append(_tagged("info", "dim", BASELINE_ADDED))
    return rows


def _place_rows(check: LiveCheck) -> list[Row]:
    return [_tagged("info", "dim", IN_EMPTY_FOLDER)] if check.in_empty_folder else []


def _ago(moment: float | None) -> str:
    return f"{durations.brief(clock.now() - moment)} ago" if moment else "never"


def _findings(problems: list[Finding], warnings: list[Finding]) -> list[Row]:
    rows = []
    for tag, colour, findings in ("problem", "red", problems), ("warning", "yellow", warnings):
        for finding in findings:
            rows += _finding(tag, colour, finding)
    return rows


def _finding(tag: str, colour: str, finding: Finding) -> list[Row]:
    problem = printable(f"{finding.problem}.")
    return [_tagged(tag, colour, problem), _tagged("  fix", "dim", finding.fix)]


def _tagged(tag: str, colour: str, text: str) -> Row:
    return Row([(tag, colour)], text)
