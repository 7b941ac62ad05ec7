"""What Codex tells no hook, from its transcript, as of 0.177.3.

A turn that fails has no hook, nor has a command that the model does not poll to its end. After
Esc, a command runs on.
"""

from __future__ import annotations

import re

from ... import calls
from ...base.values import json_object, members, text
from ...core.event import Call, Event
from ...core.state import State, memory_in
from .. import Observation, transcripts
from . import counting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from .. import Payload

    Rows = list[tuple[float, Payload]]

TURN_ENDS = (b'"task_complete"', b'"turn_aborted"')
RESULTS = (b'"function_call_output"', b'"custom_tool_call_output"')
COMMANDS = (b'"exec_command"', b'"function_call_output"', b'"CommandExecution"')
KILLED = (-1, 129, 130, 137, 143)  # Codex ends its commands by a signal when it leaves.
# The head of a result that leaves its command running.
RUNS_ON = r"(?:Chunk ID: .*\n)?Wall time: (\d{1,9}\.\d+) seconds\n(Process running|aborted by user)"


def asks_person(transcript: str) -> bool:
    """The hook also fires when a model reviews the request."""
    for _, row in transcripts.latest(transcript, b'"thread_settings_applied"'):
        if settings := members(members(row.get("payload")).get("thread_settings")):
            return settings.get("approvals_reviewer", "user") == "user"
    return True


def observe(state: State) -> Observation | None:
    if state.turn_started is None:
        return None
    for at, row in transcripts.latest(state.status_file, *TURN_ENDS, *RESULTS):
        record = members(row.get("payload"))
        if at <= (state.last_activity or at):
            break
        if ending := _unheard_ending(record, state):
            return Observation(status=ending, since=at)
        if text(record.get("type")).endswith("call_output"):
            return Observation(status="working", since=at)  # Any approval was given or refused.
    return None


def unheard(event: Event, state: State, now: float) -> list[Event]:
    memory = memory_in(state, counting.Memory)
    if memory.transcript_read_until is None or state.last_activity is None:
        memory.transcript_read_until = now  # We were not listening before.
        return []
    rows = _rows_since(event.status_file, memory.transcript_read_until)
    found = _commands(rows, event, state)
    for at, record in rows:
        memory.transcript_read_until = max(memory.transcript_read_until, at)
        is_this_event = event.kind == "turn_end" and event.turn == record.get("turn_id")
        if not is_this_event and (ending := _unheard_ending(record, state)):
            found.append(Event(kind="turn_end", ending=ending, **_about(event, at)))
    return sorted(found, key=lambda each: each.at or now)


def _rows_since(transcript: str, start: float) -> Rows:
    rows = []
    for at, row in transcripts.latest(transcript, *TURN_ENDS, *COMMANDS):
        if at <= start:
            break
        rows.append((at, members(row.get("payload"))))
    return rows[::-1]


def _unheard_ending(record: Payload, state: State) -> Literal["error", "interrupted"] | None:
    if state.turn_started is None or record.get("turn_id") != state.turn:
        return None
    if record.get("type") == "turn_aborted":
        return "interrupted"
    return "error" if record.get("type") == "task_complete" and record.get("error") else None


def _commands(rows: Rows, event: Event, state: State) -> list[Event]:
    """Those that no hook told of, each as a call that runs on, and the ends of all such."""
    ends = {
        text(item.get("id")): (at, item)
        for at, record in rows
        if (item := members(record.get("item"))).get("type") == "CommandExecution"
    }
    starts, found = _left_running(rows, event.folder), []
    for call_id, (at, item) in ends.items():
        took = counting.milliseconds(item)
        if took is None or item.get("source") != "unified_exec_startup":
            starts.pop(call_id, None)  # It was declined, or is the person's own.
            continue
        # In code mode, only its end is written down.
        began = at - took / 1000
        left_at = max(began, starts[call_id][0]) if call_id in starts else began
        words = item.get("command")
        command = words[-1] if isinstance(words, list) and words else ""
        starts[call_id] = left_at, _running(command, item.get("cwd"), left_at - began)
        found.append(Event(kind="job_end", call=_end(call_id, item), **_about(event, at)))
    for call_id, (at, call) in starts.items():
        if not counting.is_counted(call_id, ends[call_id][0] if call_id in ends else at, state):
            counting.note_recalled(call_id, call, state)
            call.job = counting.key(call_id)
            found.insert(0, Event(kind="call", id=call_id, call=call, **_about(event, at)))
    return found


def _left_running(rows: Rows, folder: str) -> dict[str, tuple[float, Call]]:
    """By id: when the turn went on without it, and the call."""
    asked, running = {}, {}
    for at, record in rows:
        call_id = text(record.get("call_id"))
        if record.get("name") == "exec_command":
            asked[call_id] = json_object(text(record.get("arguments")))
        elif call_id in asked and (told := re.match(RUNS_ON, text(record.get("output")))):
            arguments = asked[call_id]
            call = _running(
                arguments.get("cmd"), arguments.get("workdir") or folder, float(told[1])
            )
            call.includes_wait = told[2] == "aborted by user"
            running[call_id] = at, call
    return running


def _running(command: object, folder: object, seconds: float) -> Call:
    arguments = {"command": command}
    return calls.describe(
        "Bash", arguments, folder=folder, duration_ms=1000 * seconds, cut_short="running"
    )


def _end(call_id: str, item: Payload) -> Call:
    was_killed = item.get("exit_code") in KILLED
    return calls.job_end(
        counting.key(call_id),
        duration_ms=counting.milliseconds(item),
        exit_code=None if was_killed else item.get("exit_code"),
        output=item.get("aggregated_output"),
        cut_short="interrupted" if was_killed else None,
    )


def _about(event: Event, at: float) -> Payload:
    return {"agent": event.agent, "session": event.session, "at": at, "hides_work": True}
