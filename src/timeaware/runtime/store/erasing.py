"""Blanks a name in all that a state folder holds. Rows stay, with their times."""

from __future__ import annotations

import json
import re

from ..base import files
from ..base.errors import TimeawareError, explained
from ..base.record import Record
from ..core import under_way
from ..core.event import IN_PART
from ..core.state import ModelContext, State
from . import sessions, traces
from .formats import project
from .formats.erased import NAME_END, NAME_START, ErasedNames
from .formats.key import Key
from .sessions import Session

LOCK_WAIT = 10


class Erased(Record):
    rows: int = 0
    errors: list[TimeawareError] = []  # one for each place that may still hold the name


def erase(name: str, state_folder: str) -> Erased:
    key, result = Key(state_folder), Erased(errors=[])
    key.create_if_missing()
    ErasedNames(state_folder, key).add(name)  # First, so that no hook stores it again meanwhile.
    pattern = re.compile(NAME_START + re.escape(name) + NAME_END)
    for _, session in sessions.newest_first(state_folder):
        try:
            result.rows += _erase_in_session(pattern, session)
        except (OSError, TimeawareError) as error:
            result.errors.append(explained(error))
    for stored in project.every(state_folder):
        try:
            with stored.lock(LOCK_WAIT):
                stored.remove_named(pattern)
        except (OSError, TimeawareError) as error:
            result.errors.append(explained(error))
    traces.delete_log(state_folder, "debug")  # The debug log quotes notes.
    return result


def _erase_in_session(pattern: re.Pattern[str], session: Session) -> int:
    with files.Lock(session.lock_file, LOCK_WAIT):
        state = session.load()
        before = _as_text(state)
        _erase_in_state(pattern, state)
        if _as_text(state) != before:
            session.save(state, files.modified(session.state_file) or 0)
        return session.ledger.erase(pattern)


def _erase_in_state(pattern: re.Pattern[str], state: State) -> None:
    """Blanks the name in jobs, which must still be followed. Other fields with it are dropped."""
    for call in under_way.stored_calls(state):
        if pattern.search(f"{call.label} {call.task}"):
            call.label, call.task, call.is_memorable = None, None, False
        if pattern.search(f"{call.task} {call.scope}"):
            call.scope = IN_PART
    kept = {*State.__annotations__, *ModelContext.__annotations__, "jobs"}
    for record in state, *state.model_contexts.values():
        for field, value in list(vars(record).items()):
            if field not in kept and pattern.search(_as_text(value)):
                delattr(record, field)


def _as_text(value: object) -> str:
    return json.dumps(value, default=vars, ensure_ascii=False)
