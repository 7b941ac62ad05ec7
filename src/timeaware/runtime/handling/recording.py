"""Turns handled events into the ledger's rows."""

from __future__ import annotations

from ..base.clock import utc
from ..core.event import Call, Event
from ..core.jobs import Job
from ..core.step import Decision, HandledEvent
from ..core.waits import Wait

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..store.formats.ledger_rows import Row


def rows(decision: Decision) -> list[Row]:
    found = [row for handled in decision.events for row in rows_of(handled)]
    last = decision.events[-1]
    if decision.note and not last.event.is_off_record:
        note: Row = {"kind": "note", "at": utc(last.at), "text": decision.note}
        found.append(_with_owner(note, last.event, last.event.subagent))
    return found


def rows_of(handled: HandledEvent) -> list[Row]:
    """The waits come first."""
    event, now = handled.event, handled.at
    found = []
    for wait in handled.ended_waits:
        found.append(_with_owner(_wait_row(wait), event, wait.subagent))
    for job, call in handled.ended_jobs:
        if not call.is_off_record:
            found.append(_with_owner(_job_row(job, call, now), event, job.subagent))
    if not event.is_off_record and (row := _own_row(event, now)):
        found.append(_with_owner(row, event, event.subagent))
    return found


def _own_row(event: Event, now: float) -> Row | None:
    if call := event.finished_call:
        return _call_row(event, call, now)
    if event.kind == "prompt":
        row: Row = {"kind": "prompt", "at": utc(event.began(now)), "human": event.human}
        return {**row, "joins_turn": True} if event.joins_turn else row
    if event.kind == "turn_end":
        return {"kind": "turn_end", "at": utc(now), "ending": event.ending}
    if event.kind == "session_end" or event.kind == "compaction":
        return {"kind": event.kind, "at": utc(now)}
    return None


def _call_row(event: Event, call: Call, now: float) -> Row:
    # A duration that includes an approval or a suspend is not recorded.
    began, duration = (now, None) if call.duration_unreliable else (event.began(now), call.duration)
    elsewhere: Row = {"repository": call.repository} if call.is_elsewhere else {}
    return {
        "kind": "call",
        "tool_use_id": event.id[:200] or None,
        "tool": call.tool,
        "label": call.label,
        "task": call.task,
        "part": call.form or None,
        "args_hash": call.args_hash,
        "started_at": utc(began),
        "finished_at": utc(now),
        **_result(call, duration),
        **elsewhere,
    }


def _job_row(job: Job, call: Call, now: float) -> Row:
    ended = now if call.duration is None else min(now, job.started + call.duration)
    return {
        "kind": "call_end",
        "tool_use_id": job.call_id or None,
        "args_hash": call.args_hash,
        "started_at": utc(job.started),
        "at": utc(ended),
        **_result(call, call.duration),
    }


def _result(call: Call, duration: float | None) -> Row:
    return {
        "duration_ms": None if duration is None else round(duration * 1000),
        "outcome": call.outcome,
        "success": call.success,
        "says_passed": call.says_passed,
        "exit_code": call.exit_code,
        "counts": call.counts,
        "repeats": call.is_repeat,
    }


def _wait_row(wait: Wait) -> Row:
    began, ended = utc(wait.began), utc(wait.ended)
    return {"kind": "wait", "started_at": began, "at": ended, "exact": wait.is_exact}


def _with_owner(row: Row, event: Event, subagent: str) -> Row:
    row["agent"], row["session"] = event.agent, event.session[:200]
    row["subagent"] = subagent or None
    return row
