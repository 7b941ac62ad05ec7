"""A project's files are committed, and a teammate's newer release may have written them."""

from pathlib import Path

from timeaware import __version__

from ..agents.wiring import Wiring
from ..edits import File, Hooks
from ..finding import Finding


def leave_if_newer(wiring: Wiring, folder: Path) -> Finding | None:
    """A config names no version, so the files that we drop beside it speak for it too."""
    draft = wiring.draft
    if wiring.target.scope != "project" or draft.force:
        return None
    edits = wiring.manifest.edits("project")
    writers = (edit.newer_writer(draft, folder) for edit in edits if isinstance(edit, File))
    if not (newer := next(filter(None, writers), None)):
        return None
    for edit in edits:
        if isinstance(edit, Hooks):  # Opened, so that the entries there can still be approved.
            draft.document(edit.location(draft, folder), edit.syntax)
    problem = f"timeaware {newer} wrote the files in {folder}, so {__version__} left them alone"
    return Finding(problem, "Upgrade timeaware, or take them back to this version with --force.")
