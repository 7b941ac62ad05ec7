"""What Codex tells no hook, from its transcript, as of 0.177.3.

A turn that fails has no hook, nor has a command that the model does not poll to its end. After
Esc, a command runs on.
"""

from __future__ import annotations

import glob
import os

from ...base.values import json_object, members, text
from ...core import counting
from ...core.doing_kinds import Doing
from ...core.event import Call, Event
from ...core.state import State, memory_in
from .. import Payload, Recalled, transcripts
from . import rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal


Rows = list[tuple[float, Payload]]

TURN_ENDS = (b'"task_complete"', b'"turn_aborted"')
RESULTS = (b'"function_call_output"', b'"custom_tool_call_output"')
COMMANDS = (b'"exec_command"', b'"function_call_output"', b'"CommandExecution"')


def asks_person(transcript: str) -> bool:
    """Whether a person answers approvals. PermissionRequest also fires when a model does."""
    for _, row in transcripts.latest(transcript, b'"thread_settings_applied"'):
        if reviewer := rows.reviewer(members(row.get("payload"))):
            return reviewer == "user"
    return True


def observe(state: State) -> Doing | None:
    if state.turn_started is None:
        return None
    for at, row in transcripts.latest(state.status_file, *TURN_ENDS, *RESULTS):
        record = members(row.get("payload"))
        if at <= (state.last_activity or at):
            break
        if ending := _unheard_ending(record, state):
            return Doing(kind=ending, since=at)
        if text(record.get("type")).endswith("call_output"):
            return Doing(kind="working", since=at)  # Any approval was given or refused.
    return None


def unheard(event: Event, state: State, now: float) -> Recalled:
    read_until = memory_in(state, counting.Memory).transcript_read_until
    if read_until is None or state.last_activity is None or state.was_learnt:
        # No hook was listening before, so earlier rows only give the session's last activity.
        return Recalled(last_activity=_last_activity(event.status_file, state), read_until=now)
    records = _rows_since(event.status_file, read_until)
    found = _commands(records, event, state)
    for at, record in records:
        is_this_event = event.kind == "turn_end" and event.turn == record.get("turn_id")
        if not is_this_event and (ending := _unheard_ending(record, state)):
            found.append(Event(kind="turn_end", ending=ending, **_about(event, at)))
    found.sort(key=lambda each: each.at or now)
    return Recalled(events=found, read_until=max([read_until, *(at for at, _ in records)]))


def _last_activity(transcript: str, state: State) -> float | None:
    if state.was_learnt:  # The session may have gone on since then.
        return transcripts.last_time(transcript, *TURN_ENDS)
    about = members(transcripts.first(transcript).get("payload")) if state.started is None else {}
    return _parents_last_activity(transcript, about) if about.get("forked_from_id") else None


def _rows_since(transcript: str, start: float) -> Rows:
    records = []
    for at, row in transcripts.latest(transcript, *TURN_ENDS, *COMMANDS):
        if at <= start:
            break
        records.append((at, members(row.get("payload"))))
    return records[::-1]


def _unheard_ending(record: Payload, state: State) -> Literal["error", "interrupted"] | None:
    if state.turn_started is None or record.get("turn_id") != state.turn:
        return None
    ending = rows.ending(record)
    return None if ending == "done" else ending


def _commands(records: Rows, event: Event, state: State) -> list[Event]:
    """Events for the commands that no hook reported: each as a call that runs on, and its end."""
    ends = {
        text(item.get("id")): (at, item)
        for at, record in records
        if (item := members(record.get("item"))).get("type") == "CommandExecution"
    }
    starts, found = _left_running(records, event.folder), []
    for call_id, (at, item) in ends.items():
        if not rows.ran_for_the_model(item):
            starts.pop(call_id, None)
            continue
        # In code mode, only a command's end is written down.
        began = at - (rows.milliseconds(item) or 0) / 1000
        left_at = max(began, starts[call_id][0]) if call_id in starts else began
        folder = rows.folder(item) or event.folder
        starts[call_id] = left_at, rows.running(rows.command(item), folder, left_at - began)
        found.append(Event(kind="job_end", call=rows.end(call_id, item), **_about(event, at)))
    for call_id, (at, call) in starts.items():
        if not counting.is_counted(call_id, ends[call_id][0] if call_id in ends else at, state):
            call.job = counting.key(call_id)
            found.insert(0, Event(kind="call", id=call_id, call=call, **_about(event, at)))
    return found


def _left_running(records: Rows, folder: str) -> dict[str, tuple[float, Call]]:
    """The commands that ran on, by id, each with the time when the turn went on without it."""
    asked, running = {}, {}
    for at, record in records:
        call_id = text(record.get("call_id"))
        if record.get("name") == "exec_command":
            asked[call_id] = json_object(text(record.get("arguments")))
        elif call_id in asked and (told := rows.result(record)) and told.exit_code is None:
            running[call_id] = at, rows.left_running(asked[call_id], told, folder)
    return running


def _about(event: Event, at: float) -> Payload:
    whose = {"agent": event.agent, "session": event.session, "folder": event.folder}
    return {**whose, "at": at, "abilities": rows.ABILITIES}


def _parents_last_activity(transcript: str, about: Payload) -> float | None:
    """A fork's transcript does not say when its conversation was last used. Its parent's does."""
    sessions = os.path.normpath(os.path.join(transcript, *[os.pardir] * 4))
    name = f"rollout-*-{glob.escape(text(about.get('forked_from_id')))}.jsonl"
    forked_at = transcripts.time_of(about) or 0
    for parent in glob.glob(os.path.join(glob.escape(sessions), "*", "*", "*", name)):
        ends = (at for at, _ in transcripts.latest(parent, *TURN_ENDS))
        return next((at for at in ends if at <= forked_at), None)
    return None
