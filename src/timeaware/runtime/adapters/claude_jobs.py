"""The end of a background job, which Claude Code tells in a prompt of its own."""

from __future__ import annotations

import re

from .. import calls
from ..core.event import Call, Event

MOST_NOTIFICATIONS = 32


def ends_in(prompt: str, event: Event) -> tuple[Event, ...]:
    notifications = prompt.split("<task-notification>", MOST_NOTIFICATIONS)[1:]
    return tuple(
        Event(agent=event.agent, kind="job_end", session=event.session, call=_end(notification))
        for notification in notifications
    )


def _end(notification: str) -> Call:
    status, summary = _field(notification, "status"), _field(notification, "summary")
    # The summary quotes the command, so only its last words are Claude Code's own.
    code = re.search(r"exit code (\d{1,5})\)?$", summary[-40:])
    is_timed_out = summary.endswith("time limit")
    call = calls.job_end(
        _field(notification, "task-id"),
        success={"completed": True, "failed": False}.get(status),
        exit_code=int(code[1]) if code else None,
        cut_short=("timed-out" if is_timed_out else "interrupted") if status == "killed" else None,
    )
    call.end_is_reported = True
    return call


def _field(notification: str, name: str) -> str:
    return notification.partition(f"<{name}>")[2].partition(f"</{name}>")[0]
