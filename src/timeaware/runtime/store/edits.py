"""The files that sessions have lately edited in one working tree."""

from __future__ import annotations

import os

from ..core.context import FileEdit
from .formats import project

MOST_EDITS = 200


def by_others(state_folder: str, tree: str, session: str, since: float) -> list[FileEdit]:
    stored = project.of(state_folder, os.path.realpath(tree))
    if not stored.may_have_edits(since):
        return []
    others = [edit for edit in stored.edits() if edit.session != session and edit.at > since]
    for edit in others:
        edit.path = os.path.join(tree, edit.path)  # As this session spells the tree.
    return others


def add(state_folder: str, tree: str, new: list[FileEdit]) -> None:
    stored = project.of(state_folder, os.path.realpath(tree))
    for edit in new:
        edit.path = os.path.relpath(edit.path, tree)
    try:
        with stored.lock():
            latest = {(edit.session, edit.path): edit for edit in [*stored.edits(), *new]}
            stored.save_edits(sorted(latest.values(), key=lambda edit: edit.at)[-MOST_EDITS:])
    except TimeoutError:
        stored.leave_edits(new)
