"""A call that fails again in the same way, with no edit between."""

from __future__ import annotations

from ...base.durations import brief
from ...base.record import with_newest, without
from ..context import Context
from ..event import MAIN, Call
from ..note import Note, task_name
from ..state import SessionFields, memory_in

MOST_CALLS = 48
LAST_LINES = 10


class Memory(SessionFields):
    edits: int = 0
    # By model and call: the failure, its time, how many in a row, and the count of edits then.
    failing: dict[str, tuple[str, float, int, int]] = {}
    # A job's repeated failure that is not yet told: its task, the previous failure's time, the
    # count.
    repeated_job: tuple[str, float, int] | None = None


def tell(context: Context, note: Note) -> None:
    memory = memory_in(context.state, Memory)
    for job in context.ended_jobs:
        if repeat := _count(job, context.now - (job.duration or 0), context):
            memory.repeated_job = job.task or "", *repeat
    call = context.event.finished_call
    if call and (repeat := _count(call, context.began, context)):
        note.add(_words(*repeat, context.now))
    if memory.repeated_job and note.is_heard and context.event.subagent == MAIN:
        task, then, count = memory.repeated_job
        name = task_name(task) or "a command"
        note.add(f"{_words(then, count, context.now)}: {name}, in the background")
        memory.repeated_job = None


def are_alike(failure: str, other: str) -> bool:
    """Whether two failures have the same summary, and one's last lines all occur in the other.

    The lines' order is ignored, since errors that bypass a pipe overtake what goes through it.
    """
    (summary, *lines), (other_summary, *others) = failure.split(" "), other.split(" ")
    is_within = set(lines[-LAST_LINES:]) <= set(others) or set(others[-LAST_LINES:]) <= set(lines)
    return failure == other or (is_within and summary in others and other_summary in lines)


def _count(call: Call, began: float, context: Context) -> tuple[float, int] | None:
    """Counts a failure. If a note is due, returns the previous failure's time and the count."""
    memory, key = memory_in(context.state, Memory), f"{context.event.subagent} {call.identity}"
    if call.outcome == "ok" or call.says_passed:
        memory.edits += 1 if call.edits else 0
        memory.failing = without(memory.failing, key)
    if not call.failure:
        return None
    now, window = context.now, context.settings.retry_window
    failure, then, count, edits = memory.failing.get(key, ("", now, 0, 0))
    is_recent = window is None or began - then <= window
    is_repeat = are_alike(failure, call.failure) and edits == memory.edits and is_recent
    call.is_repeat, count = is_repeat, count + 1 if is_repeat else 1
    latest = call.failure, now, count, memory.edits
    memory.failing = with_newest(memory.failing, key, latest, MOST_CALLS)
    if is_repeat and context.event.subagent == MAIN and call is context.event.call:
        context.state.status = "repeating"
    return (then, count) if is_repeat and window and _is_power_of_two(count) else None


def _words(then: float, count: int, now: float) -> str:
    when = f"{brief(now - then)} ago" if then <= now else "before"  # The clock may go back.
    return f"Same call failed the same way {when} ({count} times)"


def _is_power_of_two(count: int) -> bool:
    return bin(count).count("1") == 1
