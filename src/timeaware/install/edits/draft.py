"""One agent's files as they will be. Edits work on this, and never on the disk."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from timeaware.formats.document import APPEND, Document
from timeaware.formats.text import KeyPath, dotted
from timeaware.runtime.base.errors import TimeawareError

from ..change import LARGEST_WITH_OURS, Change, Role, check_size, read, why_unwritable
from ..machine import Target
from ..records.receipt import Receipt

if TYPE_CHECKING:
    from ..agents.manifest import Manifest


@dataclass
class Finding:
    problem: str
    fix: str

    def __str__(self) -> str:
        return f"{self.problem}. {self.fix}"


@dataclass
class Draft:
    manifest: "Manifest"
    target: Target
    receipt: Receipt
    force: bool = False
    trust: bool = False
    removing: bool = False
    obstacles: list[Finding] = field(default_factory=list)  # these stop notes until someone acts
    warnings: list[Finding] = field(default_factory=list)
    wants_consent: bool = False
    managed: dict[Path, str] = field(default_factory=dict)  # files that something else owns
    drop_ins: set[Path] = field(default_factory=set)  # configs that the manifest names for us
    touched: list[Path] = field(default_factory=list)
    _files: dict[Path, Change] = field(default_factory=dict)
    _documents: dict[Path, tuple[Document, Role]] = field(default_factory=dict)

    @property
    def had_hooks(self) -> bool:
        """By the receipt or, without one, by a file of ours that is being taken out."""
        if self.receipt.homes:
            return not self.receipt.skill_only
        return any(change.after is None for change in self._files.values())

    def read(self, path: Path) -> bytes | None:
        self.touched.append(path)
        return read(path)

    def write(self, change: Change) -> None:
        if change.before != change.after:
            self._files[change.path.resolve()] = change

    def document(self, path: Path, syntax: str, role: Role = Role.CONFIG) -> Document:
        """Edits to one file share one document, also through links."""
        real = path.resolve()
        if real not in self._documents:
            undo = self.receipt.undo.get(self.target.portable(real))
            content = self.read(path)
            if not self.removing and undo is None:
                check_size(path, len(content or b""))
            self._documents[real] = Document(path, content, syntax, undo), role
        return self._documents[real][0]

    def opened(self, path: Path) -> Document | None:
        return self._documents.get(path.resolve(), (None,))[0]

    def documents(self) -> list[Document]:
        return [document for document, _ in self._documents.values()]

    def changes(self) -> list[Change]:
        """Also brings the receipt up to date."""
        changes = list(self._files.values())
        for real, (document, role) in self._documents.items():
            if document.is_changed and document.undo is not None:
                self.receipt.undo[self.target.portable(real)] = document.undo
            if document.is_changed:
                changes.append(self._change(document, role))
        for change in changes:
            check_size(change.path, len(change.after or b""), LARGEST_WITH_OURS)
            self.target.check_not_in_git(change.path)
            # Consent lives in the user's own config, whatever the scope.
            if change.role is not Role.CONSENT:
                self.target.check_inside(change.path)
        return changes

    def check_writable(self, changes: list[Change]) -> None:
        for change in sorted(changes, key=lambda change: change.role, reverse=True):
            if problem := self.managed.get(change.path) or why_unwritable(change.path):
                raise TimeawareError(problem, self._by_hand(change.path), change.path)

    def _change(self, document: Document, role: Role) -> Change:
        path, before = document.path, document.before
        # A drop-in that our receipt does not know came from a teammate's setup.
        we_made_it = path in self.drop_ins if document.undo is None else document.made(())
        # With no receipt at all, a file that held nothing else was probably ours.
        probably = not self.receipt.homes and document.undo is None and not path.is_symlink()
        after = None if document.is_blank and (we_made_it or probably) else document.after
        back_up = before is not None and not (after is None and we_made_it)
        # The agent may come to keep keys in a file that we made.
        mode = 0o600 if self.target.scope == "user" or role is Role.CONSENT else 0o644
        summary, syntax = _summary(document), document.syntax
        return Change(path, before, after, role, mode, back_up, summary, syntax, document.ours)

    def _by_hand(self, path: Path) -> str:
        document = self.opened(path)
        if not document or (self.target.is_system and not path.exists()):
            return self.target.how_to_write
        if not document.additions:
            return "Remove the timeaware entries where it is managed, and run this again."
        lines = (_snippet(key, value) for key, value in document.additions)
        return "\n".join(["Add this where it is managed, and run this again:", *lines])


def foreign_link(path: Path) -> TimeawareError:
    """For a link at the place of a file of ours, to something that we did not write."""
    problem = f"is a link to {path.resolve()}, which is not ours"
    return TimeawareError(problem, "Remove the link and run this again.", path)


def _snippet(key: KeyPath, value: object) -> str:
    if key[-1] == APPEND:
        return f"in the list {dotted(key[:-1])}: {json.dumps(value)}"
    quoted = tuple(json.dumps(step) if "." in str(step) else step for step in key)
    return f"{dotted(quoted)} = {json.dumps(value)}"


def _summary(document: Document) -> list[str]:
    places = [
        key[:2] if key[0] == "hooks" or key[-1] == APPEND else key for key, _ in document.additions
    ]
    names = dict.fromkeys(
        ".".join(str(step) for step in place if step != APPEND) for place in places
    )
    return [f"adds to {', '.join(names)}"] if names else ["takes out our entries"]
