"""What a row of Claude Code's transcript says, as of 2.1.358 and back to 2.1.44."""

from __future__ import annotations

from ...base.values import identifier, members, text
from .. import Payload
from ..claude_format import INTERRUPTED as INTERRUPTED


def blocks(row: Payload) -> list[Payload]:
    content = members(row.get("message")).get("content")
    return list(map(members, content)) if isinstance(content, list) else []


def words(content: object) -> str:
    """The text of a message or a result, whose content is a string or a list of blocks."""
    if isinstance(content, list):
        return "\n".join(text(members(block).get("text")) for block in content)
    return text(content)


def started_call(row: Payload) -> str:
    """The id of the call whose start this row marks, which is after any approval.

    Only the main model's calls that may change something get such a row.
    """
    return text(row.get("toolUseId")) if row.get("type") == "call-started" else ""


def was_stopped(row: Payload) -> bool:
    """Whether this is the result of a call that was interrupted while it ran."""
    return row.get("toolCallEnded") == "stopped_during_run"


def is_interruption(row: Payload) -> bool:
    said = (text(block.get("text")) for block in blocks(row))
    return row.get("type") == "user" and any(each.startswith(INTERRUPTED) for each in said)


def queued(row: Payload) -> str:
    """The text of a prompt or a notification, if this row marks the moment that it was sent."""
    is_sent = row.get("type") == "queue-operation" and row.get("operation") == "enqueue"
    return text(row.get("content")) if is_sent else ""


def subagent(row: Payload) -> str:
    return identifier(row.get("agentId")) if row.get("isSidechain") else ""


def first_session(row: Payload) -> str:
    """The session that a row was written in. A fork copies its parent's under its own id."""
    parent = row.get("requestSessionId") or members(row.get("forkedFrom")).get("sessionId")
    return text(parent or row.get("sessionId"))
