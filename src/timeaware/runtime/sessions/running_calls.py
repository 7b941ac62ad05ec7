"""The calls that a session is running, each against its usual time."""

from __future__ import annotations

from .. import adapters, settings
from ..base import clock
from ..base.durations import MINUTE
from ..base.errors import TooNew
from ..core import jobs, suspends, under_way, usual_time
from ..core.doing_kinds import TimedCall
from ..core.event import Call
from ..core.figure import Usual
from ..core.jobs import Job
from ..core.state import State, memory_in

LEAST_DELAY = 3  # A delay of fewer seconds is the agent's own overhead.
LONGEST_UNKNOWN = 15 * MINUTE  # A call with no usual time is overdue after this long.


def in_the_turn(state: State) -> list[Job] | None:
    """The calls whose results the model waits for. None where that cannot be known."""
    adapter = adapters.of(state.agent)
    return adapter.under_way(state) if adapter and adapter.under_way else under_way.calls(state)


def in_the_background(state: State) -> list[Job]:
    """Between turns: the jobs that are known to run still."""
    listed = [job for job in jobs.known(state).values() if job.is_running]
    adapter = adapters.of(state.agent) if listed else None
    if adapter and adapter.ended_jobs:
        ended = adapter.ended_jobs(state)
        return [job for job in listed if job.call.job not in ended]
    return [job for job in listed if job.call.end_is_reported or job.call.wakes_agent]


def most_telling(running: list[Job], state: State, install: str, now: float) -> TimedCall:
    """The call to show: an overdue one, else the oldest. Calls that start subagents come last."""
    chosen = settings.load(state.agent, install, state.folder)
    own = [job for job in running if not job.call.delegates] or running
    timed = [_timed(job, _usual(job.call, state, chosen, now), state, now) for job in own]
    return min(timed, key=lambda each: (each.late_by is None, each.started))


def _timed(job: Job, usual: Usual | None, state: State, now: float) -> TimedCall:
    call = job.call
    # A subagent is at work for as long as its calls are heard of.
    since = max(job.started, state.last_activity or 0) if call.delegates else job.started
    late_by = _late_by(call, now - since - call.sleep - _asleep(state), usual)
    name = call.task or ("a subagent" if call.delegates else call.label or call.tool or "a call")
    told = usual if usual and usual.is_steady else None
    return TimedCall(name=name, started=job.started, usual=told, late_by=late_by)


def _late_by(call: Call, seconds: float, usual: Usual | None) -> float | None:
    if call.duration_unreliable or call.only_waits:
        return None
    if usual:
        is_late = usual.is_exceeded_by(seconds) and seconds - usual.high >= LEAST_DELAY
        return seconds - usual.high if is_late else None
    may_be_a_server = bool(call.job) and not call.delegates
    return None if may_be_a_server or seconds <= LONGEST_UNKNOWN else seconds - LONGEST_UNKNOWN


def _asleep(state: State) -> float:
    """How long the machine has slept since the session's last event."""
    before = memory_in(state, suspends.Memory).slept
    return 0 if before is None else max(0, clock.slept() - before)


def _usual(call: Call, state: State, chosen: settings.Settings, now: float) -> Usual | None:
    # Imported here, since a status line is mostly drawn with no call to time.
    from ..handling import projects
    from ..store.formats.key import Key

    projects.place_call(call, state.tree)
    if not (call.task and call.repository):
        return None
    try:
        forms = projects.history(call.repository, chosen, now).runs(call.task)
    except (TooNew, OSError):
        return None
    call.form = Key(chosen.state_folder).keyed(call.form)
    usual = usual_time.of_form(call.task, forms, call.form_key)
    return usual if usual and usual.is_settled else None
