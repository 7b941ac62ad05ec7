"""A whole file of ours, dropped into an agent's folder.

Its header holds a checksum of the rest. So any release, on any machine and with no receipt,
can tell a file of ours from one that someone edited.
"""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

from timeaware import __version__, resources
from timeaware.runtime.base.errors import TimeawareError

from .. import release
from ..change import Change, Role
from ..finding import Finding
from ..machine import SCOPES
from .draft import Draft, foreign_link

SEAL = re.compile(rb"(Written by timeaware setup, checksum )([0-9a-f]{12})")
# A project's files also name their release, since teammates may run different ones.
WRITER = re.compile(SEAL.pattern + rb", version (?P<version>\d[\w.+]{0,40}\b)")


class File(NamedTuple):
    path: str
    template: str
    values: dict[str, str] = {}  # for the template's @NAME@ slots
    is_skill: bool = False
    scopes: list[str] = list(SCOPES)

    def location(self, draft: Draft, folder: Path) -> Path:
        return folder / self.path

    def add(self, draft: Draft, folder: Path) -> None:
        path = self.location(draft, folder)
        before = draft.read(path)
        content = resources.filled(self.template, self.values).encode()
        if draft.target.scope == "project":
            content = SEAL.sub(rb"\g<0>, version " + __version__.encode(), content)
        after = sealed(content)
        if before is not None and _normal(before) == after:
            return
        intact = _is_intact(before or b"")
        if draft.is_link(path) and not intact:
            raise foreign_link(path)
        # In a folder that we wired, an empty file is ours, cut short.
        emptied = before == b"" and draft.target.portable(folder) in draft.receipt.homes
        foreign = before is not None and not intact and not emptied
        if foreign and not draft.force:
            fix = "Move it away, or replace it with --force, which keeps a backup."
            raise TimeawareError("has been edited, or is not ours", fix, path)
        draft.write(Change(path, before, after, Role.FILE, back_up=foreign))

    def newer_writer(self, draft: Draft, folder: Path) -> str | None:
        """The release that wrote the file, if it is later than this one."""
        found = WRITER.search(draft.read(self.location(draft, folder)) or b"")
        version = found["version"].decode() if found else "0"
        return version if release.is_later(version) else None

    def remove(self, draft: Draft, folder: Path) -> Finding | None:
        """Removes our file. Returns a finding if the file was edited and so is kept."""
        path = self.location(draft, folder)
        before = draft.read(path)
        if before is not None:
            has_our_header, edited = bool(SEAL.search(before)), not _is_intact(before)
            we_put_one_there = bool(draft.receipt.homes) and not path.is_symlink()
            if not has_our_header and not we_put_one_there:
                draft.has_namesake |= not self.is_skill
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
    """The content with LF endings, since git on Windows checks files out with CRLF."""
    return content.replace(b"\r\n", b"\n")
