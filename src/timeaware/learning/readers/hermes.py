"""Reads a session of Hermes. Each message is dated when it is stored, which is mostly at once."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from timeaware.learning import databases
from timeaware.learning.databases import StoredSession
from timeaware.runtime.adapters import Payload
from timeaware.runtime.base.values import json_object, members, seconds, text

from . import logs
from .shim_events import Events

if TYPE_CHECKING:
    from sqlite3 import Connection

# A branch, and a session that goes on after a compaction, have a parent too, but are no subagents.
LISTING = """
    SELECT s.id,
        CASE WHEN s.source = 'subagent' OR instr(s.model_config, '"_delegate_from"')
            THEN s.parent_session_id END,
        s.cwd, s.started_at, s.source, '', count(*), max(m.timestamp)
    FROM sessions s JOIN messages m ON m.session_id = s.id
    WHERE s.api_call_count > 0 GROUP BY s.id
"""
PARENT = "SELECT parent_session_id FROM sessions WHERE id = ?"
MESSAGES = """
    SELECT timestamp, role, content, tool_call_id, tool_calls FROM messages
    WHERE session_id = ? AND NOT coalesce(observed, 0) ORDER BY id
"""
NOT_PEOPLE = ("cron", "curator")
NOT_A_PROMPT = ("[CONTEXT COMPACTION", "[System:")
NEVER_RAN = ("[Tool execution cancelled", "[Tool execution skipped")
PAUSE_BETWEEN_CALLS = 1  # Hermes sleeps this long after each call of a reply but the last.
# Hermes may store a message long after it came, or store it again. These gaps, in seconds, show so.
IN_ONE_WRITE, QUICKEST_CALL, WHILE_COPYING = 0.0001, 0.02, 0.5


class Message(NamedTuple):
    at: float
    role: str
    content: str
    call_id: str  # of the call that a tool's message answers
    calls: str  # in JSON: the calls that a reply asks for


def sessions(database: "Connection") -> list[StoredSession]:
    return databases.listed(database, LISTING)


def read(database: "Connection", session: StoredSession, events: Events, odd: Counter[str]) -> None:
    rows = database.execute(MESSAGES, [session.id])
    messages = [Message(seconds(at) or 0, *map(text, rest)) for at, *rest in rows]
    has_parent = any(parent for (parent,) in database.execute(PARENT, [session.id]))
    copied_from = session.began if has_parent and not events.is_subagent else -inf
    asked: dict[str, Payload] = {}
    due = 0.0  # when the next call can begin
    for message in _originals(messages, copied_from):
        at, role, content, call_id, calls = message
        if not at:
            odd[logs.UNDATED] += 1
        elif role == "user" and not content.startswith(NOT_A_PROMPT):
            events.add("prompt", at, human=session.platform not in NOT_PEOPLE, notice=content)
        elif role == "assistant" and not content.startswith(NOT_A_PROMPT):
            uses = logs.parsed(f'{{"content": {calls or "[]"}}}')
            asked, due = {text(use.get("id")): use for use in logs.blocks(uses, "function")}, at
            if not calls:
                was_stopped = content.startswith("Operation interrupted")
                events.add("turn_end", at, ending="interrupted" if was_stopped else "done")
        elif role == "tool" and call_id not in asked:
            odd[logs.UNPAIRED] += 1
        elif role == "tool" and not content.startswith(NEVER_RAN):
            _take_result(message, members(asked.pop(call_id).get("function")), min(due, at), events)
            due = at + PAUSE_BETWEEN_CALLS


def _originals(messages: list[Message], copied_from: float) -> Iterator[Message]:
    """Leaves out the copies that a branch begins with, and those that a compaction writes."""
    times, seen = [-inf, *(message.at for message in messages), inf], set()
    for before, message, after in zip(times, messages, times[2:], strict=False):
        nearest = min(abs(message.at - before), abs(after - message.at))
        if message.at - copied_from < WHILE_COPYING:
            copied_from = max(copied_from, message.at)
        elif message.at not in seen and nearest > IN_ONE_WRITE:
            yield message
        seen.add(message.at)


def _take_result(message: Message, use: Payload, due: float, events: Events) -> None:
    result: Payload = {}
    with suppress(ValueError, RecursionError):  # A warning of a loop may follow the object.
        result = members(json.JSONDecoder().raw_decode(message.content)[0])
    # A script's result does not say whether the script was approved.
    may_have_waited = "approval" in result or result.get("status") == "blocked"
    may_have_waited |= use.get("name") == "execute_code"
    started = None if may_have_waited or message.at - due < QUICKEST_CALL else due
    arguments = json_object(text(use.get("arguments")))
    call = {"tool": use.get("name"), "args": arguments, "result": result}
    events.add_call(message.call_id, call, due, started, message.at)
