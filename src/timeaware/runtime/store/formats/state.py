"""A session's state as it is stored: one JSON object, with each field under its name in the code.

The file opens with a checksum of the rest. A wrong one means damage, and none means 0.1 or 0.2.
"""

from __future__ import annotations

import json
import re

from ...base import files, project
from ...base.errors import TooNew
from ...base.values import PLAIN_HASH_LENGTH, digest_of_bytes, is_newer, json_object
from ...core import counting, deadlines, jobs, under_way
from ...core.event import Call
from ...core.facts import changes, repeat
from ...core.state import ModelContext, State, memory_in
from .key import Key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

VERSION = 1
# Fields that have been renamed in the code since a release stored them.
STORED_AS = {"model_contexts": "readers", "duration_unreliable": "was_held"}
IN_THE_CODE = {stored: name for name, stored in STORED_AS.items()}
FIELDS_WITH_HASHES = {"durations", "open_waits", "running", "scheduled", "told_slow"}
SHORT_LIVED_HASHES = ("like_calls", "seen")
HEAD = b'{"checksum":"%s",'
HEAD_LENGTH = len(HEAD % digest_of_bytes(b"").encode())


def read(path: str) -> State:
    """The stored state, or a fresh one if it is missing or damaged. A newer one raises TooNew."""
    content = files.read(path) or b""
    saved = json_object(content)
    if is_newer(saved, VERSION):
        raise TooNew(path)
    if saved.pop("checksum", None):
        return _as_records(saved) if content.startswith(_head(content[HEAD_LENGTH:])) else State()
    try:
        return _upgraded(_as_records(saved if "v" in saved else {}))
    except (AttributeError, KeyError, TypeError, ValueError):
        return State()


def write(path: str, state: State) -> None:
    fields = {**_stored_fields(state), "v": VERSION}
    rest = json.dumps(fields, separators=(",", ":"), default=_stored_fields)[1:].encode()
    files.replace(path, _head(rest) + rest)


def key_hashes(state: State, key: Key) -> None:
    """Keys the plain hashes that releases up to 0.3 stored."""
    for record in state, *state.model_contexts.values():
        for field in FIELDS_WITH_HASHES & vars(record).keys():
            saved = json.dumps(getattr(record, field))
            keyed = re.sub(r"\b[0-9a-f]{12}\b", lambda plain: key.keyed(plain[0]), saved)
            setattr(record, field, json.loads(keyed))
    for field in SHORT_LIVED_HASHES:
        vars(state).pop(field, None)
    counted = memory_in(state, counting.Memory)
    counted.recalled_calls = {name: key.keyed(of) for name, of in counted.recalled_calls.items()}
    files_seen = memory_in(state, changes.Memory).watched
    for path, (modified, size, content) in files_seen.items():
        files_seen[path] = modified, size, key.keyed(content)
    memory = memory_in(state, repeat.Memory)
    memory.failing = {
        call[:-PLAIN_HASH_LENGTH] + key.hash(call[-PLAIN_HASH_LENGTH:]): (
            key.keyed_failure(failure),
            at,
            count,
            edits,
        )
        for call, (failure, at, count, edits) in memory.failing.items()
    }
    for call in under_way.stored_calls(state):
        key.key_call(call)
    state.is_keyed = True


def _head(rest: bytes) -> bytes:
    return HEAD % digest_of_bytes(rest).encode()


def _stored_fields(record: object) -> dict[str, Any]:
    return {STORED_AS.get(name, name): value for name, value in vars(record).items()}


def _fields(saved: dict[str, Any]) -> dict[str, Any]:
    return {IN_THE_CODE.get(name, name): value for name, value in saved.items()}


def _as_records(saved: dict[str, Any]) -> State:
    state = State(**_fields(saved))
    state.model_contexts = {
        name: ModelContext(**fields) for name, fields in saved.get("readers", {}).items()
    }
    if "jobs" in saved:
        memory_in(state, jobs.Memory).jobs = _as_jobs(saved["jobs"])
    if "under_way" in saved:
        memory_in(state, under_way.Memory).under_way = _as_jobs(saved["under_way"])
    return state


def _as_jobs(saved: dict[str, Any]) -> dict[str, jobs.Job]:
    return {
        name: jobs.Job(**{**fields, "call": Call(**_fields(fields["call"]))})
        for name, fields in saved.items()
    }


def _upgraded(state: State) -> State:
    """Version 0.1 kept neither a session's repository nor when its deadline was set."""
    for model in state.model_contexts.values():
        vars(model).pop("failures", None)  # Version 0.1's count, which lasted ten minutes.
    if state.folder and not state.repository:
        state.repository = project.repository(state.folder)
    for job in jobs.known(state).values():
        if "variant" in vars(job.call):  # In 0.2, a job that counted ran in its session's project.
            job.call.form = vars(job.call).pop("variant")
            job.call.repository = state.repository
    memory = memory_in(state, deadlines.Memory)
    if memory.deadline and memory.deadline_set is None:
        memory.deadline_set = state.last_activity or state.started
    return state
