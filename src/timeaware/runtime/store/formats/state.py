"""A session's state as it is stored: one JSON object, with each field under its name in the code.

The file opens with a checksum. While that holds, the rest is as this release wrote it, and the
hook is spared the checks and upgrades that any other file gets.
"""

from __future__ import annotations

from ...base import files, paths, project, quick_json
from ...base.errors import TooNew
from ...base.values import (
    PLAIN_HASH_LENGTH,
    digest_of_bytes,
    is_newer,
    json_object,
    process_id,
    seconds,
)
from ...core import counting, facts, jobs, under_way, waits
from ...core.event import Call
from ...core.facts import changes, deadline, repeat, stamp
from ...core.state import READER_FIELDS, SESSION_FIELDS, Reader, State, memory_in
from .key import Key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

VERSION = 1
FIELDS_WITH_HASHES = {"durations", "open_waits", "running", "scheduled", "told_slow"}
SHORT_LIVED_HASHES = ("like_calls", "seen")
HEAD = b'{"checksum":"%s",'
HEAD_LENGTH = len(HEAD % digest_of_bytes(b"").encode())


def read(path: str) -> State:
    """A fresh state for a missing or damaged one. A newer release's raises TooNew."""
    content = files.read(path) or b""
    saved = json_object(content)
    if is_newer(saved, VERSION):
        raise TooNew(path)
    saved.pop("checksum", None)
    if not saved or content.startswith(_head(content[HEAD_LENGTH:])):
        return _as_records(saved)
    if not _has_declared_types(saved):
        return State()
    state = _as_records(saved)
    return _upgraded(state) if _is_believable(state) else State()


def write(path: str, state: State) -> None:
    fields = quick_json.dumps({**vars(state), "v": VERSION})
    rest = fields[1:].encode()
    files.replace(path, _head(rest) + rest)


def key_hashes(state: State, key: Key) -> None:
    """Releases up to 0.3 stored plain hashes."""
    import re

    for record in state, *state.readers.values():
        for field in FIELDS_WITH_HASHES & vars(record).keys():
            saved = quick_json.dumps(getattr(record, field))
            keyed = re.sub(r"\b[0-9a-f]{12}\b", lambda plain: key.keyed(plain[0]), saved)
            setattr(record, field, quick_json.loads(keyed))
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
    for job in [
        *jobs.known(state).values(),
        *memory_in(state, under_way.Memory).under_way.values(),
    ]:
        key.key_call(job.call)
    state.is_keyed = True


def _head(rest: bytes) -> bytes:
    return HEAD % digest_of_bytes(rest).encode()


def _as_records(saved: dict[str, Any]) -> State:
    state = State(**saved)
    state.readers = {name: Reader(**fields) for name, fields in saved.get("readers", {}).items()}
    if "jobs" in saved:
        memory_in(state, jobs.Memory).jobs = _as_jobs(saved["jobs"])
    if "under_way" in saved:
        memory_in(state, under_way.Memory).under_way = _as_jobs(saved["under_way"])
    return state


def _as_jobs(saved: dict[str, Any]) -> dict[str, jobs.Job]:
    return {
        name: jobs.Job(**{**fields, "call": Call(**fields["call"])})
        for name, fields in saved.items()
    }


def _upgraded(state: State) -> State:
    """Version 0.1 kept neither a session's repository nor when its deadline was set."""
    for reader in state.readers.values():
        vars(reader).pop("failures", None)  # Its own count of them, which lasted ten minutes.
    if state.folder and not state.repository:
        state.repository = project.repository(state.folder)
    for job in jobs.known(state).values():
        if "variant" in vars(job.call):  # In 0.2, a job that counted ran in its session's project.
            job.call.form = vars(job.call).pop("variant")
            job.call.repository = state.repository
    memory = memory_in(state, deadline.Memory)
    if memory.deadline and memory.deadline_set is None:
        memory.deadline_set = state.last_activity or state.started
    return state


def _has_declared_types(saved: dict[str, Any]) -> bool:
    from ...base import shapes
    from ...core import polling  # noqa: F401 (It declares a field.)

    facts.tellers()  # Each declares its fields as it is imported.
    records = {
        "State": shapes.of(State, SESSION_FIELDS),
        "Reader": shapes.of(Reader, READER_FIELDS),
        "Job": shapes.of(jobs.Job),
        "Call": shapes.of(Call),
    }
    aliases = {
        "Fingerprint": "tuple[float, int, str]",
        **dict.fromkeys(("Status", "Outcome", "Verdict"), "str"),
    }
    return shapes.fits(saved, "State", {**records, **aliases})


def _is_believable(state: State) -> bool:
    moments = [state.started, state.last_activity, state.last_prompt]
    moments += [state.turn_started, state.turn_ended, waits.open_since(state)]
    moments += [memory_in(reader, stamp.ReaderMemory).stamped for reader in state.readers.values()]
    if state.process and process_id(state.process[0]) is None:
        return False
    are_paths = all(map(paths.could_be_one, (state.folder, state.tree, state.status_file)))
    return are_paths and all(moment is None or seconds(moment) is not None for moment in moments)
