"""What Claude Code tells no hook, from its transcript and its status file, as of 2.1.358.

Both formats are private, so whatever is not recognised stays unknown.
"""

from __future__ import annotations

from ... import calls
from ...base import clock, files
from ...base.values import json_object, seconds, text
from ...core import jobs, under_way, waits
from ...core.doing_kinds import Doing
from ...core.event import MAIN, Event
from ...core.state import State
from .. import Payload, transcripts
from .rows import INTERRUPTED, blocks, is_interruption, started_call, was_stopped

Rows = list[tuple[float, Payload]]

MARKS = (b'"tool_use"', b'"call-started"', b'"tool_result"', INTERRUPTED.encode())
LARGEST_STATUS = 2**16
PROMPTS_HOOK = 3  # seconds that the prompt's hook may show as `busy`, even for our own command


def observe(state: State) -> Doing | None:
    told = _status(state)
    status, since = told.get("status"), seconds(told.get("statusUpdatedAt"), 1000)
    if since is None:
        return None
    if status == "busy":
        is_in_hook = state.turn_started is None and 0 <= clock.now() - since < PROMPTS_HOOK
        return None if is_in_hook else _esc_beside_a_subagent(state) or Doing(kind="working")
    if status == "waiting" and told.get("waitingFor") != "dialog open":  # the person's menu
        return Doing(kind="approval", since=since)
    # `shell` is idle too, with a command in the background. Every other end of a turn has a hook.
    was_at_work = state.status != "waiting" and since > (state.turn_started or since)
    if status in ("idle", "shell") and was_at_work:
        return Doing(kind="interrupted", since=since)
    return None


def title(state: State) -> str:
    told = _status(state)
    return text(told.get("name")) if told.get("nameSource") == "user" else ""


def busy_since(state: State) -> float:
    """When Claude Code last became busy: at the turn's start or after an approval. Else 0."""
    told = _status(state)
    return (told.get("status") == "busy" and seconds(told.get("statusUpdatedAt"), 1000)) or 0


def interruption(transcript: str, event: Event, state: State, now: float) -> list[Event]:
    """The calls that Esc or a closed terminal stopped in the last turn, and that turn's end."""
    rows = _rows_since(transcript, state.turn_started or now)
    main = state.model_contexts.get(MAIN)  # A subagent's hooks go on firing after an Esc.
    last_heard = min(state.last_activity or now, main.last_seen if main else now)
    found = []
    for at, row in rows:
        if not last_heard < at <= now:
            continue
        about: Payload = {"agent": event.agent, "session": event.session, "at": at}
        if was_stopped(row):
            for block in blocks(row):
                found += _stopped_call(text(block.get("tool_use_id")), rows, about)
        elif is_interruption(row):
            found.append(Event(kind="turn_end", ending="interrupted", **about))
    if event.kind == "session_end":
        about = {"agent": event.agent, "session": event.session, "at": now}
        for call_id in _under_way(rows, state):
            found += _stopped_call(call_id, rows, about)
    return found


def _esc_beside_a_subagent(state: State) -> Doing | None:
    """Claude Code stays busy after an Esc, for as long as a subagent works in the background."""
    has_subagent = any(job.call.delegates for job in jobs.known(state).values())
    if not has_subagent or state.turn_started is None:
        return None
    for at, row in transcripts.latest(under_way.transcript(state), transcripts.ANY_ROW):
        if at < state.turn_started or row.get("type") in ("assistant", "api-request"):
            break
        if is_interruption(row):
            return Doing(kind="interrupted", since=at)
    return None


def _status(state: State) -> Payload:
    try:
        told = json_object(files.read(state.status_file, LARGEST_STATUS))
    except (OSError, ValueError):
        return {}
    return told if told.get("sessionId") == state.session else {}


def _under_way(rows: Rows, state: State) -> list[str]:
    """Unanswered calls begun since the last hook. A call awaiting approval may never have run."""
    is_asking = waits.open_since(state) is not None
    begun: list[object] = []
    for at, row in rows:
        if at > (state.last_activity or at):
            begun += [started_call(row)]
            begun += [] if is_asking else [block.get("id") for block in blocks(row)]
    answered = {text(block.get("tool_use_id")) for _, row in rows for block in blocks(row)}
    return [each for each in dict.fromkeys(map(text, begun)) if each and each not in answered]


def _rows_since(transcript: str, start: float) -> Rows:
    rows = []
    for at, row in transcripts.latest(transcript, *MARKS):
        if at < start:
            break
        rows.append((at, row))
    return rows[::-1]


def _stopped_call(call_id: str, rows: Rows, about: Payload) -> list[Event]:
    asked = [(at, row, use) for at, row in rows for use in blocks(row) if use.get("id") == call_id]
    if not asked:
        return []
    asked_at, row, use = asked[-1]
    starts = [at for at, other in rows if started_call(other) == call_id]
    call = calls.describe(
        use.get("name"),
        use.get("input"),
        folder=row.get("cwd"),
        duration_ms=1000 * (about["at"] - max([asked_at, *starts])),
        cut_short="interrupted",
    )
    call.includes_wait = not starts
    return [Event(kind="call", id=call_id, folder=text(row.get("cwd")), call=call, **about)]
