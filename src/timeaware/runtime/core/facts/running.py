"""Calls that run on in the background: their age after a gap or a compaction, and their end."""

from __future__ import annotations

from ...base.durations import brief
from .. import jobs
from ..context import Context
from ..event import Call
from ..note import Note, task_name
from ..state import ModelContextFields, SessionFields, memory_in
from . import gap

MOST_NAMED = 3


class Memory(SessionFields):
    ended_jobs: list[tuple[str, float]] = []  # the name and duration of slow jobs not yet told


class ModelMemory(ModelContextFields):
    owed_jobs: bool = False


def tell(context: Context, note: Note) -> None:
    if context.settings.slow_call is None:
        return
    _remember(context, context.settings.slow_call, note)
    if not note.is_heard:
        return
    session, memory = memory_in(context.state, Memory), memory_in(context.model, ModelMemory)
    if memory.owed_jobs:
        memory.owed_jobs = False
        _tell_ages(context, note)
    if session.ended_jobs and not context.event.subagent:
        took = ", ".join(f"{name} took {brief(seconds)}" for name, seconds in session.ended_jobs)
        note.add(f"In the background, {took}")
        session.ended_jobs = []


def _remember(context: Context, slow: int, note: Note) -> None:
    session = memory_in(context.state, Memory)
    # Subagents are left out, since the agent's own notice gives their time.
    for call in (call for call in context.ended_jobs if not call.delegates):
        ran_to_its_end = call.outcome in ("ok", "failed") or call.says_passed
        if call.duration is not None and call.duration >= slow and ran_to_its_end:
            note.timed_tasks.append(call.task)
            session.ended_jobs = [*session.ended_jobs, (_name(call), call.duration)][-MOST_NAMED:]
    if jobs.known(context.state):
        lost_track = [context.model] if context.event.kind == "compaction" else []
        for model in lost_track + gap.models_owed(context):
            memory_in(model, ModelMemory).owed_jobs = True


def _tell_ages(context: Context, note: Note) -> None:
    running = [
        (job.call, context.now - job.started)
        for job in jobs.known(context.state).values()
        if job.is_running and job.subagent == context.event.subagent and job.started < context.began
    ]
    if not running:
        return
    ages = [f"{_name(call)}, started {brief(age)} ago" for call, age in running[:MOST_NAMED]]
    if len(running) > MOST_NAMED:
        ages.append(f"and {len(running) - MOST_NAMED} more")
    # Some agents learn of a job's end only when the model asks after it.
    is_known = all(call.end_is_reported for call, _ in running)
    note.lead(f"Still running{'' if is_known else ' when last seen'}: {'; '.join(ages)}")


def _name(call: Call) -> str:
    return task_name(call.task) or ("a subagent" if call.delegates else "a command")
