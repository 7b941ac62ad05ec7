"""What Codex is running, from the end of its transcript. The hook never imports this.

A command that takes over ten seconds runs on, and the model polls it with `write_stdin`.
"""

from __future__ import annotations

from collections.abc import Iterator

from ... import calls
from ...base.values import json_object, members, text
from ...core import counting, jobs
from ...core.jobs import Job
from ...core.state import State, memory_in
from .. import Payload, transcripts
from . import rows

CALLS = ("function_call", "custom_tool_call")
RESULTS = ("function_call_output", "custom_tool_call_output")


def in_the_turn(state: State) -> list[Job] | None:
    """Reads back over the model's last step, and further only to a command that it polls."""
    if transcripts.last_time(state.status_file, transcripts.ANY_ROW) is None:
        return None
    reading = _Reading(state.folder)
    for at, record in _since(state.status_file, state.turn_started or 0):
        reading.take(record, at)
        if reading.is_done:
            break
    return [*reading.found, *filter(None, reading.polls.values())]


def ended_jobs(state: State) -> list[str]:
    since = memory_in(state, counting.Memory).transcript_read_until or 0
    ends = (_ended_command(record) for _, record in _since(state.status_file, since))
    return [counting.key(call_id) for call_id in ends if call_id]


class _Reading:
    """Collects the running calls from a transcript's rows, which it is given last first."""

    def __init__(self, folder: str) -> None:
        self.found: list[Job] = []
        self.polls: dict[str, Job | None] = {}  # by process: the poll, if it is under way
        self._folder = folder
        self._results: dict[str, tuple[float, rows.Result | None]] = {}
        self._ended: set[str] = set()
        self._has_calls, self._is_last_step = False, True

    @property
    def is_done(self) -> bool:
        return not self._is_last_step and not self.polls

    def take(self, record: Payload, at: float) -> None:
        call_id = text(record.get("call_id"))
        if ended := _ended_command(record):
            self._ended.add(ended)
        elif record.get("type") in RESULTS:
            self._is_last_step &= not self._has_calls
            self._results[call_id] = at, rows.result(record)
        elif record.get("type") in CALLS:
            self._has_calls = True
            self._take_call(call_id, record, at)

    def _take_call(self, call_id: str, record: Payload, at: float) -> None:
        tool, arguments = text(record.get("name")), json_object(text(record.get("arguments")))
        told_at, told = self._results.get(call_id, (at, None))
        is_open = self._is_last_step and call_id not in self._results
        process = told.process if told else ""
        if tool == "exec_command":
            is_polled = process in self.polls
            self.polls.pop(process, None)
            runs_on = process and (self._is_last_step or is_polled)
            if (is_open or runs_on) and call_id not in self._ended:
                where = rows.workdir(arguments, self._folder)
                call = calls.describe("Bash", {"command": arguments.get("cmd")}, folder=where)
                self.found.append(jobs.begun(call, told_at - told.seconds if told else at))
        elif tool == "write_stdin" and self._is_last_step and (is_open or process):
            poll = jobs.begun(calls.describe("wait", {}), at) if is_open else None
            self.polls[str(arguments.get("session_id"))] = poll
        elif is_open:
            self.found.append(jobs.begun(calls.describe(tool, {}), at))


def _since(transcript: str, start: float) -> Iterator[tuple[float, Payload]]:
    for at, row in transcripts.latest(transcript, transcripts.ANY_ROW):
        if at < start:
            return
        yield at, members(row.get("payload"))


def _ended_command(record: Payload) -> str:
    item = members(record.get("item"))
    return text(item.get("id")) if item.get("type") == "CommandExecution" else ""
