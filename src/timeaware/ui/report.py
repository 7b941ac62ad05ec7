"""Plans and results as text."""

from collections import Counter
from pathlib import Path

from timeaware.install import drift
from timeaware.install.agents.detect import Search
from timeaware.install.change import Change, Role
from timeaware.install.machine import Target
from timeaware.install.planning.plan import Plan
from timeaware.install.status import AgentResult, Result
from timeaware.runtime.base.table import printable
from timeaware.terminal import Row, count, paint, table, tilde, width, wrap

STATE_COLOURS = {"current": "green", "conflict": "red", "unsupported": "dim"}
STATE_WORDS = {"current": "up to date", "absent": "not set up", "needs-action": "needs a step"}
DIFF_COLOURS = {"+": "green", "-": "red", "@": "dim"}
BACKED_UP = "(with a backup)"
MASKED = "A diff shows your own values as `...`, since they may be secret. They are not changed."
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
    if diffs and any(change.back_up for agent in result.agents for change in agent.changes):
        blocks.append([paint(wrap(MASKED), "dim")])
    return "\n\n".join("\n".join(block) for block in blocks)


def change_lines(change: Change, diff: list[str] | None) -> list[str]:
    """A change's title, followed by its diff or, with no diff, by its summary."""
    title = printable(f"  {change.action} {tilde(change.path)}")
    if change.back_up:
        gap = " " if len(title) + len(BACKED_UP) < width() else "\n    "
        title += gap + paint(BACKED_UP, "dim")
    if diff is None:
        return [title, *(paint(wrap(line, "    "), "dim") for line in change.summary)]
    return [title, *(f"    {_diff_line(line)}" for line in diff)]


def _diff_line(line: str) -> str:
    visible = line.replace("\ufeff", "").removesuffix("\r").expandtabs(2)
    return paint(printable(visible), DIFF_COLOURS.get(line[0], ""))


def _config_lines(change: Change, *, diffs: bool) -> list[str]:
    return change_lines(change, change.diff() if diffs else None)


def outcome(result: Result, *, removing: bool) -> str:
    rows = [row for agent in result.agents for row in _rows(agent, _label(agent, result))]
    blocks = [table(rows)] if rows else []
    blocks += map(wrap, result.warnings)
    if result.dry_run:
        blocks.append("This was a dry run: nothing was written.")
    elif not result.changed and not result.errors:
        blocks.append("Nothing to remove." if removing else "Nothing to change.")
    return "\n\n".join(blocks)


def status(result: Result, plan: Plan) -> str:
    header = Row([("AGENT", "bold"), ("STATE", "bold")], "NEXT STEP", "bold")
    rows = [row for agent in result.agents for row in _rows(agent, agent.state)]
    blocks = [table([header, *rows])] if rows else []
    blocks += map(wrap, result.warnings)
    if plan.request.policy.path:
        blocks.append(_drift(result, plan))
    return "\n\n".join(blocks)


def _drift(result: Result, plan: Plan) -> str:
    if not result.drift:
        return "No drift from the policy."
    rows = [
        Row([(item.kind, "yellow")], printable(f"{item.name}: {item.problem}."))
        for item in result.drift
    ]
    title = paint("Drift from the policy", "bold")
    return "\n".join([title, table(rows, "  "), wrap(drift.repair(plan))])


def nothing_found(searches: list[Search]) -> str:
    rows = []
    for search in searches:
        places = ", ".join([f"{' or '.join(search.programs)} on PATH", *map(str, search.folders)])
        if search.is_present:
            places += " (found, but you took it out)"
        rows.append(Row([(search.id, "")], places))
    return "\n".join(
        [
            wrap("No agent to set up was found. These were looked for:"),
            table(rows, "  "),
            wrap("To set one up all the same, name it: timeaware setup claude"),
        ]
    )


def _label(agent: AgentResult, result: Result) -> str:
    if agent.state not in ("current", "absent") or not agent.changes:
        return agent.state
    if agent.state == "absent":
        return "to remove" if result.dry_run else "removed"
    return "to set up" if result.dry_run else "set up"


def _rows(agent: AgentResult, label: str) -> list[Row]:
    colour = "green" if label == "removed" else STATE_COLOURS.get(agent.state, "yellow")
    first, *others = [str(problem) for problem in agent.problems] or [agent.advice or ""]
    return [
        Row([(agent.name, ""), (STATE_WORDS.get(label, label), colour)], first),
        *(Row([], problem) for problem in others),
        *(Row([], f"Warning: {warning}", "dim") for warning in agent.warnings),
    ]


def _own_files(result: Result, plan: Plan, *, diffs: bool) -> list[str]:
    """Sums up our own files in one line for each folder: the runtime alone is dozens of files."""
    target = plan.request.target
    bookkeeping = [
        change for agent in result.agents for change in agent.changes if change.role in BOOKKEEPING
    ]
    groups: Counter[tuple[str, str]] = Counter()
    lines = []
    for change in result.shared + bookkeeping:
        if change.role is Role.SETTINGS:
            lines += _config_lines(change, diffs=diffs)
        else:
            action = "delete" if change.after is None else "write "
            groups[action, tilde(_folder_of(change, target))] += 1
    lines += [
        wrap(f"{count(files, 'file')} in {folder}", f"  {action} ")
        for (action, folder), files in groups.items()
    ]
    if any(change.role is Role.LAUNCHER and change.after for change in result.shared):
        lines.append(paint(wrap(f"hooks will run on {plan.python}", "    "), "dim"))
    return lines


def _folder_of(change: Change, target: Target) -> Path:
    for folder in target.install, target.records:
        if change.path.is_relative_to(folder):
            return folder
    return change.path.parent
