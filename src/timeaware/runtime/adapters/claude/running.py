"""What Claude Code is running, from the end of its transcript. The hook never imports this."""

from __future__ import annotations

from ... import calls
from ...base.values import members, text
from ...core import jobs, under_way
from ...core.jobs import Job
from ...core.state import State
from .. import Payload, transcripts
from . import own_files, rows


def in_the_turn(state: State) -> list[Job] | None:
    step = _last_step(state)
    if step is None:
        return None
    starts = {rows.started_call(row): at for at, row in step}
    blocks = [(at, row, block) for at, row in step for block in rows.blocks(row)]
    results = {text(each["tool_use_id"]): at for at, _, each in blocks if "tool_use_id" in each}
    unanswered = [
        (text(use.get("id")), at, row, use)
        for at, row, use in blocks
        if use.get("type") == "tool_use" and text(use.get("id")) not in results
    ]
    if begun := [_job(row, use, starts[key]) for key, _, row, use in unanswered if key in starts]:
        return begun
    # With no row for its start, a call began after any approval, and after the call before it.
    earliest = max([own_files.busy_since(state), *results.values()])
    return [_job(row, use, max(at, earliest)) for _, at, row, use in unanswered[:1]]


def _last_step(state: State) -> own_files.Rows | None:
    """The rows since the model's latest reply in this turn began, oldest first."""
    step: own_files.Rows = []
    reply, is_readable = None, False
    for at, row in transcripts.latest(under_way.transcript(state), transcripts.ANY_ROW):
        is_readable = True
        if row.get("type") == "assistant" and not rows.subagent(row):
            own = text(members(row.get("message")).get("id"))
            if at < (state.turn_started or at) or reply not in (None, own):
                break
            reply = own
        if not rows.subagent(row):
            step.append((at, row))
    return step[::-1] if is_readable else None


def _job(row: Payload, use: Payload, started: float) -> Job:
    call = calls.describe(use.get("name"), use.get("input"), folder=row.get("cwd"))
    return jobs.begun(call, started)
