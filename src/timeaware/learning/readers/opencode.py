"""Reads the sessions of OpenCode 1 and of Kilo. OpenCode 2 keeps its own in the same database."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from timeaware.learning import databases
from timeaware.learning.databases import StoredSession
from timeaware.runtime.adapters import Payload
from timeaware.runtime.base.values import members, seconds, text

from . import logs, opencode2
from .shim_events import Events

if TYPE_CHECKING:
    from sqlite3 import Connection

TABLES = {"session": "message", "session_v2": "session_message"}  # of versions 1 and 2
LISTING = """
    SELECT s.id, s.parent_id, s.directory, s.time_created / 1000.0, '',
        (SELECT nullif(worktree, '/') FROM project WHERE id = s.project_id),
        count(*), max(m.time_updated) / 1000.0
    FROM {} s JOIN {} m ON m.session_id = s.id GROUP BY s.id
"""
MESSAGES = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
PARTS = "SELECT message_id, id, data FROM part WHERE session_id = ? ORDER BY id"
# The shell tool writes an empty output once any approval is over. Version 2 empties this table.
STARTS = """
    SELECT data FROM event WHERE aggregate_id = ? AND type = 'message.part.updated.1'
    AND instr(data, '"output":""') ORDER BY seq
"""
GOES_ON = (None, "tool-calls", "unknown")  # how a reply finishes that does not end the turn
BY_HAND = "The following tool was executed by the user"
OUR_NOTE = "\n\n[timeaware] "


def sessions(database: "Connection") -> list[StoredSession]:
    tables, found = databases.tables(database), dict[str, StoredSession]()
    present = [each for each in TABLES if each in tables]
    for table in present or TABLES:  # With neither, the query raises.
        for session in databases.listed(database, LISTING.format(table, TABLES[table])):
            if earlier := found.get(session.id):
                session.messages += earlier.messages
                session.modified = max(session.modified, earlier.modified)
            found[session.id] = session
    return list(found.values())


def read(database: "Connection", session: StoredSession, events: Events, odd: Counter[str]) -> None:
    """Version 2 copies version 1's messages under the same ids, and either may then add more."""
    tables = databases.tables(database)
    messages = dict(database.execute(MESSAGES, [session.id])) if "message" in tables else {}
    if messages:
        _read_version_1(database, session, messages.items(), events, odd)
    if "session_v2" in tables:
        opencode2.read(database, session, messages.keys(), events, odd)


def _read_version_1(
    database: "Connection",
    session: StoredSession,
    messages: Iterable[tuple[str, object]],
    events: Events,
    odd: Counter[str],
) -> None:
    parts: dict[str, list[Payload]] = {}
    for message_id, part_id, data in database.execute(PARTS, [session.id]):
        parts.setdefault(message_id, []).append({**logs.parsed(text(data)), "id": part_id})
    reading = _Reading(events, _starts(database, session.id), odd)
    for message_id, data in messages:
        message = logs.parsed(text(data))
        if (at := opencode2.moment(message, "created")) is None:
            odd[logs.UNDATED] += 1
        elif at >= session.began:  # A fork's copies keep their times.
            reading.take(message, parts.get(message_id, []), at)
    reading.end_turn()


def _starts(database: "Connection", session: str) -> dict[str, float | None]:
    """When each command really began, by the id of its part."""
    found: dict[str, float | None] = {}
    has_events = "event" in databases.tables(database)
    for (data,) in database.execute(STARTS, [session]) if has_events else ():
        update = logs.parsed(text(data))
        part = members(update.get("part"))
        state = members(part.get("state"))
        if state.get("status") == "running" and members(state.get("metadata")).get("output") == "":
            found.setdefault(text(part.get("id")), seconds(update.get("time"), 1000))
    return found


class _Reading:
    def __init__(self, events: Events, starts: dict[str, float | None], odd: Counter[str]) -> None:
        self._events, self._starts, self._odd = events, starts, odd
        self._replied_at = 0.0
        self._ending = ""  # of the turn, unless another reply follows
        self._is_by_hand = False  # The person ran a command, which is stored as the model's.

    def take(self, message: Payload, parts: list[Payload], at: float) -> None:
        if message.get("role") == "user":
            self._take_prompt(parts, at)
        elif message.get("role") != "assistant":
            self._odd[logs.UNKNOWN_KIND] += 1
        elif message.get("summary") is True:
            if message.get("finish") and not message.get("error"):
                self._events.add("compaction", opencode2.moment(message, "completed") or at)
        elif not self._is_by_hand:
            self._take_reply(message, parts, at)

    def end_turn(self) -> None:
        if self._ending:
            self._events.add("turn_end", self._replied_at, ending=self._ending)
        self._ending = ""

    def _take_prompt(self, parts: list[Payload], at: float) -> None:
        self._is_by_hand = any(part.get("text") == BY_HAND for part in parts)
        if any(not part.get("synthetic") and part.get("type") != "compaction" for part in parts):
            joins_turn = at < self._replied_at
            if not joins_turn:
                self.end_turn()
            self._events.add("prompt", at, human=True, joins_turn=joins_turn)

    def _take_reply(self, message: Payload, parts: list[Payload], at: float) -> None:
        uses = [part for part in parts if part.get("type") == "tool"]
        for use in uses:
            self._take_call(use)
        self._replied_at = opencode2.moment(message, "completed") or at
        if error := members(message.get("error")):
            self._ending = "interrupted" if error.get("name") == "MessageAbortedError" else "error"
        else:
            self._ending = "" if uses or message.get("finish") in GOES_ON else "done"

    def _take_call(self, use: Payload) -> None:
        state = members(use.get("state"))
        asked, ended = opencode2.moment(state, "start"), opencode2.moment(state, "end")
        if asked is None or ended is None:
            self._odd[logs.UNPAIRED] += 1
            return
        said = text(state.get("output"))
        result = {**state, "text": said.rpartition(OUR_NOTE)[0] or said}
        call = {"tool": use.get("tool"), "args": state.get("input"), "result": result}
        self._events.add_call(use.get("callID"), call, asked, self._starts.get(use["id"]), ended)
