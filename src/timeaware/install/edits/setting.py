"""One key, or one item of a list, in an agent's own config."""

import os
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from timeaware.formats.document import APPEND, Document

from ..machine import SCOPES
from .draft import Draft


class Setting(NamedTuple):
    path: list[str]  # choices, of which the first whose variables are set is used
    syntax: str
    key: list[str]
    value: Any = None  # only added where the key is missing: a value that is there is the user's
    item: str = ""
    only_if_listed: bool = False  # add only to a list with items, as a new list shuts others out
    managed_by: list[str] = []  # signs of a package manager: a $VARIABLE, or a file
    scopes: list[str] = list(SCOPES)
    is_skill: bool = False

    def location(self, draft: Draft, folder: Path) -> Path:
        return draft.target.machine.expand(self.path, folder)

    def add(self, draft: Draft, folder: Path) -> None:
        document = draft.document(self._locate_and_note_manager(draft, folder), self.syntax)
        present, item = document.get(*self.key), self._item(draft, folder)
        listed = isinstance(present, list) and item in present
        if not item and present is None:
            document.track()
            document.put(tuple(self.key), self.value)
        elif item and not listed and (present or not self.only_if_listed):
            document.track()
            document.add((*self.key, APPEND), item)

    def remove(self, draft: Draft, folder: Path) -> None:
        # A variable may have named another file at setup, which the receipt remembers.
        movable = len(self.path) > 1
        remembered = map(draft.target.from_portable, draft.receipt.undo if movable else ())
        for path in dict.fromkeys([self._locate_and_note_manager(draft, folder), *remembered]):
            self._remove_from(draft, folder, path)

    def _remove_from(self, draft: Draft, folder: Path, path: Path) -> None:
        item = self._item(draft, folder)
        # A file that cannot hold our entry is not parsed, so a fault in it is no obstacle.
        word = Path(item).name or self.key[-1]
        if word.encode() not in (draft.read(path) or b""):
            return
        if not (draft.had_hooks or draft.is_abandoned):
            return
        document = draft.document(path, self.syntax)
        present = document.get(*self.key)
        document.ours.append(item or self.value)
        if item and isinstance(present, list):
            # An exclusive list that held us alone must not be emptied into allowing everything.
            if not (self.only_if_listed and present == [item]):
                for index in reversed([i for i, listed in enumerate(present) if listed == item]):
                    document.remove((*self.key, index))
        elif not item and self._is_ours(document):
            document.remove(tuple(self.key))

    def _is_ours(self, document: Document) -> bool:
        """Whether the key holds a value that we set and nobody changed, or our plugin's entry."""
        present = document.get(*self.key)
        we_set_it = document.recorded(tuple(self.key))
        if present is None:
            return False
        if "timeaware" in self.key:
            return we_set_it or present == self.value
        # With no receipt, only a value that names us is known to be ours.
        return present == self.value and (we_set_it or "timeaware" in str(self.value))

    def _item(self, draft: Draft, folder: Path) -> str:
        final = draft.target.machine.final_path(folder).lstrip("/")
        url = "file:///" + quote(os.fsencode(final), safe="/:")
        return self.item.replace("{folder_url}", url)

    def _locate_and_note_manager(self, draft: Draft, folder: Path) -> Path:
        path = self.location(draft, folder)
        for sign in self.managed_by:
            value = draft.target.machine.environ.get(sign[1:], "") if sign.startswith("$") else ""
            if value.lower() not in ("", "0", "false") or (folder / sign).exists():
                draft.managed[path] = f"is managed by a package manager ({sign} says so)"
        return path
