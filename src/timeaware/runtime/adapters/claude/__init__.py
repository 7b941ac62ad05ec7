"""Claude Code's hook payloads, as of 2.1.358. Some other agents run Claude Code's hooks too."""

from __future__ import annotations

import os

from ...base.values import digest, identifier, members, process_id, text
from ...core import jobs, waits
from ...core.doing_kinds import Doing
from ...core.event import Abilities, Event
from ...core.jobs import Job
from ...core.state import State
from .. import Adapter, Payload, Recalled, Reply, claude_format

COMPARED = 400  # A timer's prompt is listed only by its first 1,000 UTF-16 units.


def read(payload: Payload, _: list[str]) -> Event | None:
    # The environment is inherited, so only the payload tells which agent this is.
    transcript = text(payload.get("transcript_path"))
    if "cursor_version" in payload or "timestamp" in payload:
        return None  # Cursor; Copilot CLI or VS Code
    if "DEVIN_PROJECT_DIR" in os.environ and "CLAUDE_PID" not in os.environ:
        return None  # Devin's payloads have no mark of their own.
    file_name = transcript.replace("\\", "/").rpartition("/")[2]
    if file_name.startswith("rollout-") or ("turn_id" in payload and not transcript):
        from .. import codex

        return codex.read(payload, [])
    if _is_headless() and payload.get("hook_event_name") == "PermissionRequest":
        return None  # Under -p this hook fires too, though nobody is asked.
    return claude_format.read(DIALECT, payload)


def answer(payload: Payload, reply: Reply) -> Payload | None:
    # Cursor logs a hook with no output as failed.
    return {} if "cursor_version" in payload else claude_format.answer(payload, reply)


def _is_headless() -> bool:
    return os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") == "0"


def _amend(event: Event, payload: Payload) -> None:
    event.is_headless = _is_headless()
    event.process = process_id(os.environ.get("CLAUDE_PID"))
    if not event.subagent:
        event.transcript = text(payload.get("transcript_path"))
        event.turn = identifier(payload.get("prompt_id"))
    if event.process and event.kind in ("start", "prompt"):
        config = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
        event.status_file = os.path.abspath(f"{config}/sessions/{event.process}.json")
    if event.kind == "call" and payload.get("tool_name") == "TaskStop":
        from . import job_ends

        event.earlier = job_ends.stopped_by(members(payload.get("tool_response")), event)
    if event.kind == "prompt":
        prompt = text(payload.get("prompt"))
        event.prompt_hash = _hash(prompt)
        if prompt.lstrip().startswith("<task-notification>"):
            from . import job_ends

            event.earlier = job_ends.ends_in(prompt, event)
    if isinstance(timers := payload.get("session_crons"), list):
        prompts = (text(members(timer).get("prompt")) for timer in timers)
        event.scheduled = tuple(map(_hash, prompts))
    if isinstance(listed := payload.get("background_tasks"), list):
        event.jobs = tuple(text(members(job).get("id")) for job in listed)


def _hash(prompt: str) -> str:
    return digest(prompt.strip()[:COMPARED])


def _recall(event: Event, state: State, now: float) -> Recalled:
    if event.subagent:
        return Recalled()
    found = _interruption(event, state, now)
    # A job's notification waits behind an approval, and the note must not call the job running.
    if event.kind == "call" and waits.open_since(state) and (running := jobs.known(state)):
        from . import job_ends

        since = min(job.started for job in running.values())
        found += job_ends.queued_since(since, event.transcript, event)
    return Recalled(events=found)


def _interruption(event: Event, state: State, now: float) -> list[Event]:
    """Looks for an Esc, which fires no hook, when the last turn was left with no end."""
    is_same_turn = event.turn == state.turn and (bool(event.turn) or event.kind != "prompt")
    if state.turn_started is None or (is_same_turn and event.is_activity):
        return []
    from . import own_files

    return own_files.interruption(event.transcript, event, state, now)


def _observe(state: State) -> Doing | None:
    from . import own_files

    return own_files.observe(state)


def _title(state: State) -> str:
    from . import own_files

    return own_files.title(state)


def _under_way(state: State) -> list[Job] | None:
    from . import running

    return running.in_the_turn(state)


DIALECT = claude_format.Dialect(
    agent="claude",
    command_names=("/timeaware", "/timeaware:timeaware"),
    name="Claude Code",
    abilities=Abilities(shows_messages=True, hides_interruptions=True),
    amend=_amend,
)
ADAPTER = Adapter(
    read=read, answer=answer, recall=_recall, observe=_observe, under_way=_under_way, title=_title
)
