"""Decides what a session is doing now.

The last event may be old news, since some changes fire no hook. So the agent's own files, its
process and its running calls are read too.
"""

from __future__ import annotations

from .. import adapters, calls
from ..adapters import transcripts
from ..base import processes
from ..base.durations import DAY, MINUTE
from ..core import jobs, polling, under_way, waits
from ..core.doing_kinds import AFTER_A_TURN, ASKING, AT_WORK, Doing, TimedCall
from ..core.jobs import Job
from ..core.state import State
from . import running_calls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.doing_kinds import DoingKind

LONGEST_SILENCE = 15 * MINUTE  # After this long with no sign of life, a turn is `unknown`.
LONGEST_BRIEF_THOUGHT = MINUTE  # After this long, `thinking` shows its age.
LONGEST_UNWATCHED = DAY  # how long a question or call is believed with no live process seen


def of(state: State, install: str, now: float) -> Doing:
    if has_ended(state):
        return Doing(kind="ended", since=state.last_activity or state.started)
    outline = _observed(state, now) or _by_last_event(state, now)
    if outline.kind == "approval" and _asks_a_question(state):
        return Doing(kind="question", since=outline.since)
    if outline.kind == "waiting" or _only_a_subagent_works(state, outline):
        return _between_turns(state, outline, install, now)
    if outline.needs_person:
        return outline
    running = running_calls.in_the_turn(state) if state.status in AT_WORK else None
    if running and _may_still_run(state, now):
        return _with_calls(running, state, install, now)
    if outline.kind in AT_WORK:
        return _between_calls(state, now, calls_are_known=running is not None)
    return outline


def status(doing: Doing, state: State) -> str:
    """The coarser word that `sessions --json` documents."""
    if doing.kind in ASKING:
        return "needs-approval"
    if doing.kind in ("new", "background") or (doing.call and state.status == "waiting"):
        return "waiting"
    if doing.kind in (*AT_WORK, "overdue"):
        return "repeating" if state.status == "repeating" else "working"
    return doing.kind


def turn_started(doing: Doing, state: State) -> float | None:
    """When the current turn began, or None unless a turn is known to be under way."""
    is_in_turn = status(doing, state) in ("needs-approval", *AT_WORK)
    return state.turn_started if is_in_turn else None


def waiting_since(doing: Doing, state: State) -> float | None:
    """When the agent last stopped for the person. None while it is at work."""
    if doing.kind in (*ASKING, *AFTER_A_TURN):
        return doing.since
    return _last_stop(state) if status(doing, state) == "waiting" else None


def has_ended(state: State) -> bool:
    return state.status == "ended" or bool(state.process and processes.is_gone(*state.process))


def has_known_process(state: State) -> bool:
    """Whether the session's end would show, even if its agent were killed."""
    _, namespace = state.process or (0, "")
    return bool(namespace) and namespace == processes.pid_namespace()


def _observed(state: State, now: float) -> Doing | None:
    """What the agent's own files show. Old news is ignored, as a killed agent leaves its files."""
    adapter = adapters.of(state.agent) if state.status_file else None
    seen = adapter.observe(state) if adapter and adapter.observe else None
    if seen is None:
        return None
    last_heard = state.last_activity or state.started or now
    if seen.kind == "working" and seen.since:
        return seen if now - seen.since <= LONGEST_SILENCE else None
    if seen.kind in ("working", "approval") and now - last_heard > LONGEST_UNWATCHED:
        return None
    # Our own record of a wait may be that of an earlier one, whose answer fired no hook.
    asked = waits.open_since(state) if seen.kind == "approval" else None
    return Doing(kind=seen.kind, since=max(asked or 0, seen.since or 0) or last_heard)


def _by_last_event(state: State, now: float) -> Doing:
    asked, last_heard = waits.open_since(state), state.last_activity or state.started
    if asked is not None:
        if state.process or now - asked <= LONGEST_UNWATCHED:
            adapter = adapters.of(state.agent)
            is_unsure = bool(adapter and not adapter.ends_waits)
            return Doing(kind="approval", since=asked, may_be_answered=is_unsure)
    elif state.status in AFTER_A_TURN:
        return Doing(kind=state.status, since=_last_stop(state))
    elif state.status in AT_WORK and now - (last_heard or now) <= LONGEST_SILENCE:
        return Doing(kind=state.status)
    return Doing(kind="unknown", since=last_heard)


def _last_stop(state: State) -> float | None:
    return state.turn_ended or state.last_activity or state.started


def _asks_a_question(state: State) -> bool:
    return any(map(calls.asks_person, waits.tools_that_ask(state)))


def _only_a_subagent_works(state: State, outline: Doing) -> bool:
    """An agent may call itself busy while only a subagent in the background is."""
    is_between_turns = outline.kind == "working" and state.status == "waiting"
    return is_between_turns and any(
        job.call.delegates for job in running_calls.in_the_background(state)
    )


def _may_still_run(state: State, now: float) -> bool:
    """An agent that was killed leaves its call as it was, and only its process shows that."""
    return has_known_process(state) or now - (state.last_activity or now) <= LONGEST_UNWATCHED


def _between_turns(state: State, outline: Doing, install: str, now: float) -> Doing:
    if state.last_activity is None or (state.turn_ended or 0) > state.last_activity:
        return Doing(kind="new")
    running = [job for job in running_calls.in_the_background(state) if not job.call.never_ends]
    timed = [(job, running_calls.most_telling([job], state, install, now)) for job in running]
    awaited = [call for job, call in timed if not _may_be_a_server(job, call, state, now)]
    if not awaited:
        return outline
    call = min(awaited, key=lambda each: (each.late_by is None, each.started))
    kind: DoingKind = "background" if call.late_by is None else "overdue"
    return Doing(kind=kind, since=call.started, call=call)


def _may_be_a_server(job: Job, timed: TimedCall, state: State, now: float) -> bool:
    """A job with no usual time, once it has run for long or the person has spoken since."""
    if job.call.delegates or timed.usual or timed.late_by is not None:
        return False
    is_old = now - job.started > running_calls.LONGEST_UNKNOWN
    return is_old or job.started < jobs.last_prompted(state)


def _with_calls(running: list[Job], state: State, install: str, now: float) -> Doing:
    if asked := [job.started for job in running if job.call.asks_person]:
        return Doing(kind="question", since=min(asked))
    call = running_calls.most_telling(running, state, install, now)
    if call.late_by is None and polling.under_way(state):
        return _between_calls(state, now, calls_are_known=True)
    kind: DoingKind = "running" if call.late_by is None else "overdue"
    return Doing(kind=kind, since=call.started, call=call)


def _between_calls(state: State, now: float, *, calls_are_known: bool) -> Doing:
    if state.status == "repeating":
        return Doing(kind="repeating")
    if polled := polling.under_way(state):
        name, since = polled
        return Doing(kind="polling", since=since, call=TimedCall(name=name, started=since))
    if not calls_are_known:
        return Doing(kind="working")
    # A call that is refused, or only polls, fires no hook but leaves a row in the agent's log.
    since = state.last_activity or now
    if now - since >= LONGEST_BRIEF_THOUGHT:
        log = under_way.transcript(state) or state.status_file
        since = max(since, transcripts.last_time(log, transcripts.ANY_ROW) or 0)
    return Doing(kind="thinking", since=since if now - since >= LONGEST_BRIEF_THOUGHT else None)
