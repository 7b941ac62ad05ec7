"""Codex's hook payloads, as of 0.177.3. What they leave out is read from the transcript.

The transcript's format is internal, so whatever comes from it may be unknown.
"""

from __future__ import annotations

import sys

from ... import calls
from ...base import processes
from ...base.values import identifier, json_bytes, members, text
from ...core.doing_kinds import Doing
from ...core.event import Call, Event
from ...core.jobs import Job
from ...core.state import State
from .. import Adapter, Payload, Recalled, claude_format, transcripts, with_answer
from . import rows


def read(payload: Payload, _: list[str]) -> Event | None:
    if payload.get("hook_event_name") == "PermissionRequest":
        from . import own_files

        if _is_headless(payload) or not own_files.asks_person(text(payload.get("transcript_path"))):
            return None
    return claude_format.read(DIALECT, payload)


def _call(payload: Payload) -> Call:
    item = _finished_item(text(payload.get("transcript_path")), text(payload.get("tool_use_id")))
    call = calls.describe(
        payload.get("tool_name"),
        payload.get("tool_input"),
        folder=rows.folder(item) or payload.get("cwd"),
        duration_ms=rows.milliseconds(item),
        # Only the shell fires this event after a failure.
        success=None if payload.get("tool_name") == "Bash" else True,
        exit_code=item.get("exit_code"),
        output=payload.get("tool_response"),
    )
    return with_answer(call, payload.get("tool_response"))


def _amend(event: Event, payload: Payload) -> None:
    event.midrun_is_safe = event.kind == "call" and _midrun_is_safe(payload)
    # The TUI's daemon keeps the first terminal's environment. On Windows we cannot look for it.
    if sys.platform != "win32" or _about_session(payload).get("source") not in ("exec", "cli"):
        event.server = " app-server "
    if event.subagent:
        return
    event.turn = identifier(payload.get("turn_id"))
    event.status_file = text(payload.get("transcript_path"))
    if event.kind in ("start", "prompt"):
        event.script_words = ("exec",)  # `--ephemeral` leaves no transcript to show that.
        event.process, event.is_headless = _process(), _is_headless(payload)


def _is_headless(payload: Payload) -> bool:
    return _about_session(payload).get("originator") == "codex_exec"


def _process() -> int | None:
    """The id of the session's process, which may be a daemon that outlives the terminal."""
    if sys.platform != "linux":
        return None  # Elsewhere, finding the process would run `ps` at every prompt.
    # Only the shells that run the hook's command lie between the hook and Codex.
    nearest = processes.ancestors()[:3]
    return next((process.id for process in nearest if process.program == "codex"), None)


def _recall(event: Event, state: State, now: float) -> Recalled:
    if event.subagent or event.kind in ("call", "wait"):
        return Recalled()  # The hooks of parallel calls may be yet to come.
    from . import own_files

    return own_files.unheard(event, state, now)


def _observe(state: State) -> Doing | None:
    from . import own_files

    return own_files.observe(state)


def _under_way(state: State) -> list[Job] | None:
    from . import running

    return running.in_the_turn(state)


def _ended_jobs(state: State) -> list[str]:
    from . import running

    return running.ended_jobs(state)


def _midrun_is_safe(payload: Payload) -> bool:
    """The note lands between a call and its output, which strict providers answer with HTTP 400."""
    return _about_session(payload).get("model_provider") == "openai"


def _about_session(payload: Payload) -> Payload:
    return members(transcripts.first(text(payload.get("transcript_path"))).get("payload"))


def _finished_item(transcript: str, call_id: str) -> Payload:
    for _, row in transcripts.latest(transcript, json_bytes(call_id)) if call_id else ():
        record = members(row.get("payload"))
        item = members(record.get("item"))
        if record.get("type") == "item_completed" and item.get("id") == call_id:
            return item
    return {}


DIALECT = claude_format.Dialect(
    agent="codex",
    command_names=("$timeaware",),
    abilities=rows.ABILITIES,
    is_typed=lambda _: True,
    call=_call,
    amend=_amend,
)
# It has no `title`: Codex keeps a name from /rename just as it keeps the first prompt's words.
ADAPTER = Adapter(
    read=read,
    answer=claude_format.answer,
    recall=_recall,
    observe=_observe,
    under_way=_under_way,
    ended_jobs=_ended_jobs,
)
