"""Reads a session of OpenCode 2. Only its log shows when a command began, after any approval."""

import json
import re
from collections import Counter
from collections.abc import Container
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from timeaware.learning.databases import StoredSession
from timeaware.runtime.adapters import Payload
from timeaware.runtime.base import clock, files
from timeaware.runtime.base.values import members, seconds, text

from . import logs
from .shim_events import Events

if TYPE_CHECKING:
    from sqlite3 import Connection

MESSAGES = "SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq"
ENDINGS = {"interrupted": "interrupted", "failed": "error"}
SPAWNED = re.compile(rb'timestamp=(\S+) .*?message="spawning process" .*?args=("(?:[^"\\]|\\.)*")')


def read(
    database: "Connection",
    session: StoredSession,
    copies: Container[str],
    events: Events,
    odd: Counter[str],
) -> None:
    starts, is_idle = _starts(Path(session.path).with_name("log")), True
    for message_id, kind, data in database.execute(MESSAGES, [session.id]):
        message = logs.parsed(text(data))
        told = members(message.get("metadata"))
        if (at := moment(message, "created")) is None:
            odd[logs.UNDATED] += 1
        elif at < session.began or message_id in copies:
            continue  # A fork's copies keep their times.
        elif kind == "user":
            events.add("prompt", at, human=True, joins_turn=not is_idle)
            is_idle = False
        elif kind == "assistant":
            if is_idle:  # A job's end begins a turn with no prompt.
                events.add("prompt", at)
            is_idle = False
            for use in logs.blocks(message, "tool"):
                _take_call(use, starts, events, odd)
        elif kind == "idle" and not is_idle:
            events.add("turn_end", at, ending=ENDINGS.get(text(message.get("outcome"))))
            is_idle = True
        elif kind == "compaction" and message.get("status") == "completed":
            events.add("compaction", at)
        elif kind == "synthetic" and (job := told.get("jobID") or told.get("childID")):
            # During a turn, the message waits for the model's next step, and is dated then.
            end = {"job": job, "result": message, "end_is_reported": is_idle}
            events.add("job_end", at, call=end)


def moment(record: Payload, name: str) -> float | None:
    return seconds(members(record.get("time")).get(name), 1000)


def _take_call(
    use: Payload, starts: dict[str, list[float]], events: Events, odd: Counter[str]
) -> None:
    state, ended = members(use.get("state")), moment(use, "completed")
    if ended is None:
        odd[logs.UNPAIRED] += 1
        return
    asked = moment(use, "ran") or ended
    spawned = starts.get(text(members(state.get("input")).get("command")), [])
    within = [at for at in spawned if asked <= at <= ended]
    result = {**state, "text": logs.words(state)}
    call = {"tool": use.get("name"), "args": state.get("input"), "result": result}
    events.add_call(use.get("id"), call, asked, within[0] if len(within) == 1 else None, ended)


def _starts(folder: Path) -> dict[str, list[float]]:
    """When each command was started, by its text. OpenCode drops old lines from its log."""
    paths = map(str, folder.glob("opencode*.log"))
    return _starts_in(tuple((path, files.modified(path)) for path in paths))


@lru_cache(maxsize=1)  # All sessions share the log.
def _starts_in(logs_as_of: tuple[tuple[str, float | None], ...]) -> dict[str, list[float]]:
    found: dict[str, list[float]] = {}
    for path, _ in logs_as_of:
        with suppress(OSError), files.open_to_read(path) as lines:
            for spawn in filter(None, map(SPAWNED.match, lines)):
                with suppress(ValueError, IndexError, TypeError, KeyError):
                    command = json.loads(json.loads(spawn[2]))[-1]
                    found.setdefault(command, []).append(clock.from_utc(spawn[1].decode()))
    return found
