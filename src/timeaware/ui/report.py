"""Plans and results as text."""

from collections import Counter

from timeaware import resources
from timeaware.install.agents import detect, manifest
from timeaware.install.change import Change, Role
from timeaware.install.machine import Target
from timeaware.install.planning.plan import Plan
from timeaware.install.status import AgentResult, Result
from timeaware.runtime import settings
from timeaware.runtime.base import clock
from timeaware.runtime.commands.table import printable
from timeaware.runtime.core.facts.stamp import words
from timeaware.runtime.core.note import LABEL
from timeaware.terminal import count, paint, tilde, wrap

STATE_COLOURS = {"current": "green", "conflict": "red", "unsupported": "dim"}
DIFF_COLOURS = {"+": "green", "-": "red", "@": "dim"}
BOOKKEEPING = (Role.RECEIPT, Role.MARKER)


def changes(result: Result, plan: Plan, *, diffs: bool) -> str:
    blocks = []
    for agent in result.agents:
        shown = sorted(
            (c for c in agent.changes if c.role not in BOOKKEEPING), key=lambda c: c.role
        )
        if shown:
            lines = [line for change in shown for line in _config_lines(change, diffs=diffs)]
            blocks.append([paint(agent.name, "bold"), *lines])
    if own := _own_files(result, plan, diffs=diffs):
        blocks.append([paint("timeaware's own files", "bold"), *own])
    return "\n\n".join("\n".join(block) for block in blocks)


def change_lines(change: Change, diff: list[str] | None) -> list[str]:
    """With its diff, or else in a few words."""
    title = printable(f"  {change.action} {tilde(change.path)}")
    if change.back_up:
        title += paint(" (with a backup)", "dim")
    if diff is None:
        return [title, *(paint(wrap(line, "    "), "dim") for line in change.summary)]
    return [title, *(f"    {_diff_line(line)}" for line in diff)]


def _diff_line(line: str) -> str:
    visible = line.replace("\ufeff", "").removesuffix("\r").expandtabs(2)
    return paint(printable(visible), DIFF_COLOURS.get(line[0], ""))


def _config_lines(change: Change, *, diffs: bool) -> list[str]:
    return change_lines(change, change.diff() if diffs else None)


def outcome(result: Result, plan: Plan) -> str:
    if not result.agents and not plan.removing:
        return nothing_found(plan.request.target)
    lines = [
        line for agent in result.agents for line in _agent_lines(agent, _label(agent, result, plan))
    ]
    lines += [line for warning in result.warnings for line in ("", wrap(warning))]
    if result.dry_run:
        lines += ["", "This was a dry run: nothing was written."]
    elif not result.changed and not result.errors:
        lines += ["", "Nothing to remove." if plan.removing else "Nothing to change."]
    if not result.dry_run and any(agent.needs_runtime and not agent.error for agent in plan.agents):
        lines += ["", *_sample(plan.request.target)]
    return "\n".join(lines).lstrip("\n")


def status(result: Result, plan: Plan) -> str:
    if not result.agents:
        return nothing_found(plan.request.target)
    header = paint(f"{'AGENT':13}{'STATE':14}NEXT STEP", "bold")
    return "\n".join(
        [header, *(line for agent in result.agents for line in _agent_lines(agent, agent.state))]
    )


def nothing_found(target: Target) -> str:
    lines = ["No agent to set up was found. These were looked for:"]
    for agent in map(manifest.load, resources.agent_ids()):
        programs = f"{' or '.join(agent.binaries)} on PATH"
        places = ", ".join([programs, *map(str, detect.folders(agent, target))])
        skipped = " (found, but you took it out)" * detect.is_present(agent, target)
        lines.append(wrap(places + skipped, f"  {agent.id:10}"))
    return "\n".join([*lines, "To set one up all the same, name it: timeaware setup claude"])


def _label(agent: AgentResult, result: Result, plan: Plan) -> str:
    if agent.state in ("current", "absent") and agent.changes:
        labels = ("to remove", "removed") if plan.removing else ("to set up", "set up")
        return labels[not result.dry_run]
    return agent.state


def _agent_lines(agent: AgentResult, label: str) -> list[str]:
    step, *snippet = (" ".join(map(str, agent.problems)) or agent.advice or "").split("\n")
    start = f"{agent.name:13}{label:14}"
    first = wrap(step, start) or start.rstrip()
    colour = "green" if label == "removed" else STATE_COLOURS.get(agent.state, "yellow")
    lines = [
        first.replace(f" {label}", " " + paint(label, colour), 1),
        *(f"    {printable(line)}" for line in snippet),
    ]
    return lines + [
        paint(wrap(f"Note: {warning}", " " * len(start)), "dim") for warning in agent.warnings
    ]


def _own_files(result: Result, plan: Plan, *, diffs: bool) -> list[str]:
    """One line for each folder: the runtime alone is some forty files."""
    target = plan.request.target
    bookkeeping = [c for agent in result.agents for c in agent.changes if c.role in BOOKKEEPING]
    groups: Counter[tuple[str, str]] = Counter()
    lines = []
    for change in result.shared + bookkeeping:
        if change.role is Role.SETTINGS:
            lines += _config_lines(change, diffs=diffs)
        else:
            folder = next(
                (f for f in (target.install, target.records) if change.path.is_relative_to(f)),
                change.path.parent,
            )
            groups["delete" if change.after is None else "write ", tilde(folder)] += 1
    lines += [
        printable(f"  {action} {count(files, 'file')} in {folder}")
        for (action, folder), files in groups.items()
    ]
    if any(change.role is Role.LAUNCHER and change.after for change in result.shared):
        lines.append(paint(printable(f"    hooks will run on {tilde(plan.python)}"), "dim"))
    return lines


def _sample(target: Target) -> list[str]:
    """So that a server's UTC does not pass for local time."""
    chosen = settings.load(install=str(target.install))
    if not chosen.enabled:
        return ["Notes are paused. To go on: timeaware config enabled true"]
    if chosen.stamp == "none":
        return ["With these settings the model is told of gaps, and never the clock."]
    zone = clock.Zone(chosen.timezone)
    stamp = f"{LABEL} {words(clock.now(), zone, chosen.stamp, full=True)}"
    machine = "from TZ" if target.machine.environ.get("TZ") else "this machine's"
    source = machine if chosen.timezone == "local" else "from the timezone setting"
    name = f"{zone.name}, " if zone.name else ""
    advice = f"The zone is {name}{source}. If that is not yours:"
    return [
        "The model will read the time as",
        f"  {paint(stamp, 'bold')}",
        wrap(advice),
        "  timeaware config timezone Europe/Paris",
    ]
