"""The files that sessions have lately edited in one working tree."""

from __future__ import annotations

import os

from ..base.values import members, seconds, text
from ..core.context import Edit
from . import shared_files

MOST_EDITS = 200


def by_others(state_folder: str, tree: str, session: str, since: float) -> list[Edit]:
    path = _file(state_folder, tree)
    if not os.path.exists(path) or os.path.getmtime(path) < since - 1:
        return []
    others = [edit for edit in _load(path) if edit.session != session and edit.at > since]
    for edit in others:
        edit.path = os.path.join(tree, edit.path)  # As this session spells the tree.
    return others


def add(state_folder: str, tree: str, new: list[Edit], earliest: float) -> None:
    path = _file(state_folder, tree)
    for edit in new:
        edit.path = os.path.relpath(edit.path, tree)
    with shared_files.lock(os.path.dirname(path)):
        latest = {(edit.session, edit.path): edit for edit in [*_load(path), *new]}
        kept = [edit for edit in latest.values() if edit.at >= earliest]
        kept.sort(key=lambda edit: edit.at)
        record: dict[str, object] = {"edits": [vars(edit) for edit in kept[-MOST_EDITS:]]}
        shared_files.save(path, record, max(edit.at for edit in kept))


def _load(path: str) -> list[Edit]:
    saved = shared_files.load(path).get("edits")
    return [
        Edit(
            path=text(fields.get("path")),
            at=seconds(fields.get("at")) or 0,
            session=text(fields.get("session")),
            agent_name=text(fields.get("agent_name")),
        )
        for fields in map(members, saved if isinstance(saved, list) else ())
    ]


def _file(state_folder: str, tree: str) -> str:
    folder = shared_files.folder_for(state_folder, os.path.realpath(tree))
    return os.path.join(folder, "edits.json")
