"""Calls that run on in the background, kept until their end is heard of."""

from __future__ import annotations

from ..base.record import Record, copy_of, with_newest, without
from .event import MAIN, Call, Event
from .state import SessionFields, State, memory_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .event import Outcome, Verdict

MOST_JOBS = 16
SLIGHT = 1 / 10  # A wait within this share of a job's time leaves that time true enough.


class Job(Record):
    started: float
    subagent: str
    call_id: str
    call: Call  # the call that began the job
    is_running: bool = True  # False once the agent lists the job as over, before it says how.
    process: int | None = None  # the id of the agent's process that started the job


class Memory(SessionFields):
    jobs: dict[str, Job] = {}  # by the agent's name for the job
    prompted_beside_jobs: float = 0  # when the person last sent a prompt while a job ran


def known(state: State) -> dict[str, Job]:
    return memory_in(state, Memory).jobs


def is_awaited(job: Job) -> bool:
    """Whether the job still runs, and its end will give the model another turn."""
    call = job.call
    return job.is_running and (call.end_is_reported or call.wakes_agent) and not call.never_ends


def last_prompted(state: State) -> float:
    return memory_in(state, Memory).prompted_beside_jobs


def begun(call: Call, started: float) -> Job:
    """A call that is under way, in the form of a job."""
    return Job(started=started, subagent=MAIN, call_id="", call=call)


def keep_track(event: Event, state: State, now: float) -> None:
    memory, call = memory_in(state, Memory), event.finished_call
    if call and call.outcome == "running" and call.job and call.job not in memory.jobs:
        started, call_id = now if call.duration_unreliable else event.began(now), event.id[:200]
        job = Job(started=started, subagent=event.subagent, call_id=call_id, call=copy_of(call))
        job.process = event.process
        memory.jobs = with_newest(memory.jobs, call.job, job, MOST_JOBS)
    if event.human and memory.jobs:
        memory.prompted_beside_jobs = now
    if event.jobs is not None:
        for name, job in memory.jobs.items():
            job.is_running = name in event.jobs


def ended_by(event: Event, state: State, now: float) -> list[tuple[Job, Call]]:
    """Each job that this event ends, and its call with the real duration and outcome."""
    memory = memory_in(state, Memory)
    ended = []
    for name, job in known(state).items():
        if _is_lost(job, event):
            ended.append((job, _finished(job, Call(tool="", args_hash=""), None)))
        elif event.kind == "job_end" and event.call and event.call.job == name:
            ended.append((job, _finished(job, event.call, now)))
        else:
            continue
        memory.jobs = without(memory.jobs, name)
    return ended


def _is_lost(job: Job, event: Event) -> bool:
    """Whether the job's agent is gone. No end will be reported, and the name may be reused."""
    is_another_process = bool(job.process and event.process and job.process != event.process)
    return is_another_process or event.kind in ("start", "session_end")


def _finished(job: Job, end: Call, now: float | None) -> Call:
    call = copy_of(job.call)
    call.outcome, call.exit_code, call.duration = _outcome(call, end), end.exit_code, end.duration
    call.says_passed = end.says_passed or _verdict(call, end) == "passed"
    if call.duration is None and now is not None and end.end_is_reported:
        call.duration = max(0, now - job.started)
    # A wait can lie only in the time before the call went to the background.
    is_wait_slight = (job.call.duration or 0) <= SLIGHT * (call.duration or 0)
    if end.duration is not None or is_wait_slight:
        call.includes_wait = False
    if call.reached_its_limit:
        call.outcome, call.says_passed, end.failure = "timed-out", False, "timed-out"
    call.failure = end.failure if call.outcome in ("failed", "timed-out") else ""
    return call


def _outcome(call: Call, end: Call) -> Outcome:
    if end.outcome == "ok" and call.hides_exit_code:
        return "failed" if _verdict(call, end) == "failed" else "unknown"
    return "unknown" if end.outcome == "failed" and call.may_answer else end.outcome


def _verdict(call: Call, end: Call) -> Verdict:
    """What the job's own summary says, where the job hides its status."""
    return end.verdicts.get(call.judge, "") if end.outcome == "ok" else ""
