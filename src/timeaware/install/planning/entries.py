"""Our entries without the rest of a config, for someone whose configs another tool writes."""

from pathlib import Path

from timeaware.formats.document import APPEND, Document
from timeaware.formats.text import dotted

from ..agents.wiring import Wiring
from ..edits import Setting
from ..edits.draft import Draft
from ..records.receipt import Receipt


class BlankDraft(Draft):
    """A draft in which none of the agent's files exist."""

    def read(self, path: Path) -> bytes | None:
        return None

    def is_link(self, path: Path) -> bool:
        return False


def alone(wiring: Wiring, folder: Path) -> Draft:
    draft = BlankDraft(wiring.target, Receipt())
    for edit in wiring.manifest.edits(wiring.target.scope):
        edit.add(draft, folder)
    return draft


def conditions(wiring: Wiring) -> list[str]:
    """A sentence for each item that setup adds only to a list that already has items."""
    return [
        f"If {dotted(tuple(edit.key))} lists anything, add {edit.item} to it."
        for edit in wiring.manifest.edits(wiring.target.scope)
        if isinstance(edit, Setting) and edit.only_if_listed
    ]


def for_config(wiring: Wiring, folders: list[Path], config: Document) -> str:
    """What `export` prints for this file, plus any addition that the real file calls for."""
    drafted = (alone(wiring, folder).opened(config.path) for folder in folders)
    ours = next(filter(None, drafted), None) or Document(config.path, None, config.syntax)
    for key, value in config.additions:
        place = key[:-1] if key[-1] == APPEND else key
        if all(isinstance(step, str) for step in place) and ours.get(*place) is None:
            ours.add(key, value)
    return ours.text.strip("\n")
