"""Turns a finished draft into changes, and checks that they may be made."""

from pathlib import Path

from timeaware.formats import values
from timeaware.formats.document import APPEND, Document, Undo
from timeaware.formats.text import KeyPath
from timeaware.runtime.base.errors import TimeawareError

from ..agents.wiring import Wiring
from ..change import LARGEST_WITH_OURS, Change, Role, check_size, why_unwritable
from ..edits.draft import Draft
from . import entries


def changes(draft: Draft) -> list[Change]:
    found = list(draft.files.values())
    for real, document in draft.documents.items():
        if document.is_changed:
            found.append(_change(draft, document, draft.roles[real]))
    for change in found:
        check_size(change.path, len(change.after or b""), LARGEST_WITH_OURS)
        draft.target.check_not_in_git(change.path)
        # Consent lives in the user's own config, whatever the scope.
        if change.role is not Role.CONSENT:
            draft.target.check_inside(change.path)
    return found


def undo_by_file(draft: Draft) -> dict[str, Undo]:
    """What to undo in each file, for the next receipt."""
    return draft.receipt.undo | {
        draft.target.portable(real): document.undo
        for real, document in draft.documents.items()
        if document.is_changed and document.undo is not None
    }


def check_writable(wiring: Wiring, folders: list[Path], planned: list[Change]) -> None:
    for change in sorted(planned, key=lambda change: change.role, reverse=True):
        if problem := wiring.draft.managed.get(change.path) or why_unwritable(change.path):
            raise TimeawareError(problem, _by_hand(wiring, folders, change.path), change.path)


def _change(draft: Draft, document: Document, role: Role) -> Change:
    path = document.path
    if document.undo is None:
        # A drop-in that our receipt does not know came from a teammate's setup.
        we_made_it = path in draft.drop_ins
        # With no receipt at all, a file that held nothing else was probably ours.
        probably_ours = not draft.receipt.homes and not path.is_symlink()
    else:
        we_made_it, probably_ours = document.made(()), False
    is_deleted = document.is_blank and (we_made_it or probably_ours)
    # The agent may come to keep keys in a file that we made.
    is_private = draft.target.scope == "user" or role is Role.CONSENT
    return Change(
        path,
        document.before,
        None if is_deleted else document.after,
        role,
        mode=0o600 if is_private else 0o644,
        back_up=document.before is not None and not (is_deleted and we_made_it),
        summary=[_summary(document)],
        syntax=document.syntax,
        ours=document.ours,
    )


def _summary(document: Document) -> str:
    places: dict[str, dict[str, None]] = {"updates": {}, "adds to": {}}
    for key, _ in document.additions:
        # A key below `hooks` is in an entry that is already there. A new entry is appended.
        is_in_an_entry = key[0] == "hooks" and len(key) > 2 and key[-1] != APPEND
        was_there = key[-1] != APPEND and values.at(document.original, key) is not None
        places["updates" if is_in_an_entry or was_there else "adds to"][_place(key)] = None
    parts = [f"{verb} {', '.join(names)}" for verb, names in places.items() if names]
    return "; ".join(parts) or "takes out our entries"


def _place(key: KeyPath) -> str:
    if key[0] == "hooks" or key[-1] == APPEND:
        key = key[:2]
    return ".".join(str(step) for step in key if step != APPEND)


def _by_hand(wiring: Wiring, folders: list[Path], path: Path) -> str:
    draft = wiring.draft
    document = draft.opened(path)
    if not document or (draft.target.is_system and not path.exists()):
        return draft.target.how_to_write
    if not document.additions:
        return "Remove the timeaware entries where it is managed, and run this again."
    text = entries.for_config(wiring, folders, document)
    return f"Merge this in where it is managed, and run this again:\n{text}"
