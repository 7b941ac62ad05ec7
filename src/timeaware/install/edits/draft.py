"""One agent's files as they will be. Edits change the draft, and never the disk."""

from dataclasses import dataclass, field
from pathlib import Path

from timeaware.formats.document import Document
from timeaware.runtime.base.errors import TimeawareError

from ..change import LARGEST_WITH_OURS, Change, Role, check_size, read
from ..machine import Target
from ..records.receipt import Receipt


@dataclass
class Draft:
    target: Target
    receipt: Receipt
    force: bool = False  # also take files of ours that were edited
    size_limit: int = LARGEST_WITH_OURS  # for a config that we have not added to yet
    has_consent: bool = False  # The person approves entries that the agent would ask about.
    is_leaving: bool = False
    has_namesake: bool = False  # someone else's file lies where our plugin would
    managed: dict[Path, str] = field(default_factory=dict)  # files that something else owns
    drop_ins: set[Path] = field(default_factory=set)  # configs that the manifest names for us
    touched: list[Path] = field(default_factory=list)
    # These are keyed by resolved path, so that edits to one file meet, also through links.
    files: dict[Path, Change] = field(default_factory=dict)  # whole files of ours
    documents: dict[Path, Document] = field(default_factory=dict)
    roles: dict[Path, Role] = field(default_factory=dict)  # each document's role

    @property
    def had_hooks(self) -> bool:
        """Whether hooks were set up, by the receipt or else by a file of ours being removed."""
        if self.receipt.homes:
            return not self.receipt.skill_only
        return any(change.after is None for change in self.files.values())

    @property
    def is_abandoned(self) -> bool:
        """Whether no plugin of our name will remain, so that an entry naming us leads nowhere."""
        return self.is_leaving and not self.has_namesake

    def read(self, path: Path) -> bytes | None:
        self.touched.append(path)
        return read(path)

    def is_link(self, path: Path) -> bool:
        return path.is_symlink()

    def write(self, change: Change) -> None:
        if change.before != change.after:
            self.files[change.path.resolve()] = change

    def document(self, path: Path, syntax: str, role: Role = Role.CONFIG) -> Document:
        real = path.resolve()
        if real not in self.documents:
            undo = self.receipt.undo.get(self.target.portable(real))
            content = self.read(path)
            if undo is None:
                check_size(path, len(content or b""), self.size_limit)
            self.documents[real] = Document(path, content, syntax, undo)
            self.roles[real] = role
        return self.documents[real]

    def opened(self, path: Path) -> Document | None:
        return self.documents.get(path.resolve())


def foreign_link(path: Path) -> TimeawareError:
    """The error for a link that stands where a file of ours belongs, and leads elsewhere."""
    problem = f"is a link to {path.resolve()}, which is not ours"
    return TimeawareError(problem, "Remove the link and run this again.", path)
