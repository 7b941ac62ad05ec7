"""What only Copilot CLI's own log tells: a call's start, an answer, Esc and a failed turn.

The format is internal, so whatever cannot be read is unknown.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

from ...base.record import Record
from ...base.values import members, process_id, text
from .. import Payload, transcripts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...core.event import Ending

# Entry types that are not steps of the session. The `hook.` entries are many.
SKIPPED = ("hook.", "session.usage")
ENDINGS: dict[str, Ending] = {"abort": "interrupted", "session.error": "error"}


class Entry(Record):
    type: str
    at: float
    data: dict[str, object]
    is_subagents: bool

    @property
    def call_id(self) -> str:
        return text(members(self.data.get("permissionRequest") or self.data).get("toolCallId"))


class Run(Record):
    """A call that has not ended."""

    started: float  # after any approval
    beside_question: bool  # Another call has asked for approval meanwhile.
    question_is_open: bool


def path(session: str) -> str:
    home = os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
    return os.path.join(home, "session-state", os.path.basename(session), "events.jsonl")


def process(log: str) -> int | None:
    """The agent's process id, from its lock. COPILOT_LOADER_PID may be unset or inherited."""
    try:
        with os.scandir(os.path.dirname(log)) as found:
            locks = [(each.stat().st_mtime, each.name) for each in found if _is_lock(each.name)]
    except (OSError, ValueError):
        return None
    return process_id(max(locks)[1].split(".")[1]) if locks else None


def run_of(log: str, tool: object, arguments: object) -> Run | None:
    later: list[Entry] = []
    for entry in entries(log):
        if entry.type == "abort":
            break  # A call from before may have begun and never ended.
        called = entry.data.get("toolName"), entry.data.get("arguments")
        if entry.type == "tool.execution_start" and called == (tool, arguments):
            return _run(entry, later)
        later.append(entry)
    return None


def last_step(log: str) -> list[Entry]:
    """The entries since the last message of the person or the model, newest first."""
    step = []
    for entry in entries(log):
        if entry.type in ("user.message", "assistant.message") and not entry.is_subagents:
            break
        step.append(entry)
    return step


def early_end(step: list[Entry]) -> Entry | None:
    return next((each for each in step if each.type in ENDINGS and not each.is_subagents), None)


def open_questions(step: list[Entry]) -> list[Entry]:
    answered = {each.call_id for each in step if each.type == "permission.completed"}
    asked = (each for each in step if each.type == "permission.requested")
    return [each for each in asked if each.call_id not in answered]


def unfinished(step: list[Entry]) -> list[tuple[tuple[object, object], float]]:
    """The tool, arguments and start of each call that has not ended."""
    return [
        ((entry.data.get("toolName"), entry.data.get("arguments")), run.started)
        for place, entry in enumerate(step)
        if entry.type == "tool.execution_start" and (run := _run(entry, step[:place]))
    ]


def idle_before_end(log: str, job: str) -> float:
    """How long the agent had been doing nothing when it was told that this job ended."""
    told = None
    for entry in entries(log):
        if told is None:
            is_its_end = members(entry.data.get("kind")).get("shellId") == job
            told = entry.at if entry.type == "system.notification" and is_its_end else None
        elif entry.type.startswith(("tool.", "assistant.", "user.")):
            return told - entry.at if entry.type == "assistant.turn_end" else 0
    return 0


def entries(log: str) -> Iterator[Entry]:
    """The entries since the session was last resumed, newest first."""
    for at, row in transcripts.latest(log, b'"type"'):
        kind = text(row.get("type"))
        if kind == "session.resume":
            return
        if not kind.startswith(SKIPPED):
            yield as_entry(row, at)


def as_entry(row: Payload, at: float) -> Entry:
    kind, data = text(row.get("type")), members(row.get("data"))
    return Entry(type=kind, at=at, data=data, is_subagents="agentId" in row)


def last_answer(log: str) -> float | None:
    """When the model last spoke, in any process."""
    return transcripts.last_time(log, b'"assistant.message"')


def _is_lock(name: str) -> bool:
    return name.startswith("inuse.") and name.endswith(".lock")


def _run(start: Entry, later: list[Entry]) -> Run | None:
    own = [each for each in later if each.call_id == start.call_id]
    # The log lags: a quick call's start, or its approval, may not be written yet.
    if open_questions(own) or any(each.type == "tool.execution_complete" for each in own):
        return None
    approvals = [each.at for each in own if each.type == "permission.completed"]
    others = [each for each in later if each.call_id != start.call_id]
    return Run(
        started=max([start.at, *approvals]),
        beside_question=any(each.type.startswith("permission.") for each in others),
        question_is_open=bool(open_questions(others)),
    )
