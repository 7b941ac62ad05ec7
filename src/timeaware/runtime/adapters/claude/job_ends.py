"""The end of a background job, which Claude Code tells in a prompt of its own."""

from __future__ import annotations

import re

from ... import calls
from ...base import files
from ...core.event import Call, Event
from .. import Payload, transcripts
from . import rows

MOST_NOTIFICATIONS = 32
OUTPUT_READ = 2**14


def ends_in(prompt: str, event: Event) -> tuple[Event, ...]:
    notifications = prompt.split("<task-notification>", MOST_NOTIFICATIONS)[1:]
    # A notification with no status is news from a job that runs on.
    return tuple(_end(told, event) for told in notifications if _field(told, "status"))


def queued_since(start: float, transcript: str, event: Event) -> list[Event]:
    found: list[Event] = []
    for at, row in transcripts.latest(transcript, b'"enqueue"'):
        if at < start:
            break
        found += ends_in(rows.queued(row), event)
    return found


def stopped_by(response: Payload, event: Event) -> tuple[Event, ...]:
    """A job that the model stops gets no notification."""
    return (_event(calls.job_end(response.get("task_id"), cut_short="interrupted"), event),)


def _end(notification: str, event: Event) -> Event:
    status, summary = _field(notification, "status"), _field(notification, "summary")
    # The summary quotes the command, so only its last words are Claude Code's own.
    code = re.search(r"exit code (\d{1,5})\)?$", summary[-40:])
    is_timed_out = summary.endswith("time limit")
    took = re.search(r"<duration_ms>(\d{1,12})<", notification.rpartition("</result>")[2])
    ended_at, output = _output(_field(notification, "output-file"))
    call = calls.job_end(
        _field(notification, "task-id"),
        duration_ms=int(took[1]) if took else None,  # Only a subagent's end has a duration.
        success={"completed": True, "failed": False}.get(status),
        exit_code=int(code[1]) if code else None,
        output=output,
        cut_short=("timed-out" if is_timed_out else "interrupted") if status == "killed" else None,
    )
    return _event(call, event, ended_at)


def _output(path: str) -> tuple[float | None, str]:
    """A job's end time and last output, from its file, since its notification may come late."""
    try:
        lines = list(files.last_lines(path, OUTPUT_READ))
        tail = b"\n".join(reversed(lines)).decode(errors="replace")
        output, _, closing = tail.rstrip().rpartition("\n")
        if closing.startswith(("[exited with code ", "[killed]")):
            return files.modified(path), output
    except (OSError, ValueError):
        pass
    return None, ""


def _event(call: Call, event: Event, at: float | None = None) -> Event:
    call.end_is_reported = True
    return Event(agent=event.agent, kind="job_end", session=event.session, call=call, at=at)


def _field(notification: str, name: str) -> str:
    return notification.partition(f"<{name}>")[2].partition(f"</{name}>")[0]
