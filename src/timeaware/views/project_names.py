"""A short name for each project, and the project that a typed name means."""

import os
import re
from collections import Counter

from timeaware.runtime.base import project
from timeaware.runtime.base.errors import suggestion, usage_error
from timeaware.runtime.sessions import lookup
from timeaware.terminal import tilde

MOST_LISTED = 5


def shortest(folders: list[str]) -> dict[str, str]:
    """The shortest end of each folder's path that no other has, such as `shop` or `work/api`."""
    ends = {folder: _ends(folder) for folder in folders}
    owners = Counter(end for each in ends.values() for end in each if not end.isdecimal())
    return {
        folder: next((end for end in each if owners[end] == 1), folder or "No folder")
        for folder, each in ends.items()
    }


def meant(given: str, listed: list[str], install: str) -> str:
    """A project by its name in the report, by a folder in it, or by its name at any time."""
    if found := _only(given, [each for each in listed if given in _ends(each)]):
        return found
    path = os.path.abspath(os.path.expanduser(given))
    if os.path.isdir(path):
        return project.repository(path)
    known = sorted({lookup.readable_state(each).repository for _, each in lookup.known(install)})
    if path in known:
        return path  # The folder has been removed.
    part = given.lower().replace("\\", "/").rstrip("/").removeprefix("..")
    for matches in (
        [each for each in known if part in _ends(each.lower())],
        [each for each in known if part in each.lower().replace("\\", "/")],
    ):
        if found := _only(given, matches):
            return found
    fix = f"{suggestion(given, list(shortest(known).values()))}`timeaware report --all` lists them."
    raise usage_error(f"there is no project {given!r}", fix)


def _only(given: str, matches: list[str]) -> str | None:
    if len(matches) > 1:
        names = ", ".join(map(tilde, matches[:MOST_LISTED]))
        raise usage_error(f"{len(matches)} projects match {given!r}", f"Name one, as in: {names}")
    return matches[0] if matches else None


def _ends(folder: str) -> list[str]:
    """`a/b` gives `b` and `a/b`. A session may have run on a system with the other separator."""
    parts = re.findall(r"[^/\\]+", folder)
    return ["/".join(parts[start:]) for start in reversed(range(len(parts)))]
