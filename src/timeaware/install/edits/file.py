"""A whole file of ours, dropped into an agent's folder.

Its header holds a checksum of the rest. So any release, on any machine and with no receipt,
can tell a file of ours from one that someone edited.
"""

import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path

from timeaware import resources
from timeaware.runtime.base.errors import TimeawareError

from ..change import Change, Role
from ..finding import Finding
from ..machine import SCOPES
from .draft import Draft, foreign_link

SEAL = re.compile(rb"(Written by timeaware setup, checksum )([0-9a-f]{12})")


@dataclass
class File:
    path: str
    template: str
    values: dict[str, str] = field(default_factory=dict)  # for the template's @NAME@ slots
    is_skill: bool = False
    scopes: list[str] = field(default_factory=lambda: list(SCOPES))

    def location(self, draft: Draft, folder: Path) -> Path:
        return folder / self.path

    def add(self, draft: Draft, folder: Path) -> None:
        path = self.location(draft, folder)
        before = draft.read(path)
        after = sealed(resources.filled(self.template, self.values).encode())
        if before is not None and _normal(before) == after:
            return
        intact = _is_intact(before or b"")
        if path.is_symlink() and not intact:
            raise foreign_link(path)
        # Where we have put the file, an empty one is ours, cut short.
        emptied = before == b"" and draft.target.portable(folder) in draft.receipt.homes
        foreign = before is not None and not intact and not emptied
        if foreign and not draft.force:
            fix = "Move it away, or replace it with --force, which keeps a backup."
            raise TimeawareError("has been edited, or is not ours", fix, path)
        draft.write(Change(path, before, after, Role.FILE, back_up=foreign))

    def remove(self, draft: Draft, folder: Path) -> Finding | None:
        """The finding is for a file that is kept."""
        path = self.location(draft, folder)
        before = draft.read(path)
        if before is not None:
            has_our_header, edited = bool(SEAL.search(before)), not _is_intact(before)
            we_put_one_there = bool(draft.receipt.homes) and not path.is_symlink()
            if not has_our_header and not we_put_one_there:
                return None
            if edited and not draft.force:
                fix = "Delete it yourself, or use --force, which keeps a backup."
                return Finding(f"{path}: kept, since it has been edited", fix)
            draft.write(Change(path, before, None, Role.FILE, back_up=edited))
        if path.suffix == ".py" and draft.had_hooks:
            for cached in path.parent.glob(f"__pycache__/{path.stem}.*.pyc"):
                if not cached.is_symlink():
                    draft.write(Change(cached, draft.read(cached), None, Role.FILE))
        return None


def sealed(content: bytes) -> bytes:
    checksum = hashlib.sha256(SEAL.sub(rb"\1", content)).hexdigest()[:12]
    return SEAL.sub(rb"\g<1>" + checksum.encode(), content)


def _is_intact(content: bytes) -> bool:
    return bool(SEAL.search(content)) and sealed(_normal(content)) == _normal(content)


def _normal(content: bytes) -> bytes:
    """Git on Windows checks a committed file out with other line endings."""
    return content.replace(b"\r\n", b"\n")
