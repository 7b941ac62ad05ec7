"""Plans an agent's status line, which is the person's choice and never displaces their own."""

from pathlib import Path

from timeaware.formats import values

from ..agents import switches
from ..agents.wiring import Wiring
from ..edits.status_line import KEY, StatusLine
from ..finding import Finding
from . import status_line_advice as advice


def is_possible(wiring: Wiring) -> bool:
    """A project's or a machine's would hide the status lines of people whom we cannot ask."""
    return bool(wiring.manifest.status_line) and wiring.with_hooks and wiring.target.scope == "user"


def plan(wiring: Wiring, folder: Path, *, asked: bool | None) -> list[Finding]:
    """`asked` is this run's choice, if it has one. Only then are the warnings worth giving."""
    edit, draft = wiring.manifest.status_line, wiring.draft
    if edit is None:
        return []
    if wiring.target.scope != "user":
        problem = "The status line is left out, since at this scope it would hide people's own"
        return [Finding(problem, "Each can run: timeaware setup --status-line")] if asked else []
    if asked is False or not wiring.with_hooks:
        found = list(filter(None, [edit.remove(draft, folder)]))
        if draft.is_leaving and isinstance(edit, StatusLine):
            slots = _theirs(edit, [f"{{user}}/{edit.path}", *edit.above, *edit.below], wiring)
            found += advice.calls_left_behind(slots, wiring.target.machine)
        return found
    if not asked and not draft.receipt.status_line:
        return []
    if not isinstance(edit, StatusLine):
        edit.add(draft, folder)
        return []
    found = _fill_slot(edit, wiring, folder)
    return found if asked else []


def _fill_slot(edit: StatusLine, wiring: Wiring, folder: Path) -> list[Finding]:
    hidden = _theirs(edit, edit.below, wiring)
    if hidden:
        edit.remove(wiring.draft, folder)
    else:
        edit.add(wiring.draft, folder)
    kept = hidden | _theirs(edit, [f"{{user}}/{edit.path}", *edit.above], wiring)
    return [advice.how_to_combine(path, wiring.target) for path in list(kept)[:1]]


def _theirs(edit: StatusLine, patterns: list[str], wiring: Wiring) -> dict[Path, object]:
    """The person's own status lines, by file."""
    held = switches.agents_files(patterns, edit.syntax, wiring)
    slots = {path: values.at(content, (KEY,)) for path, content in held.items()}
    return {
        path: slot for path, slot in slots.items() if slot is not None and not edit.is_ours(slot)
    }
