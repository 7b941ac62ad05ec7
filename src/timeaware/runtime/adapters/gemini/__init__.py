"""Gemini CLI's hook payloads, as of 0.72.0.

SessionStart is never answered: on resume, its text would take the user's prompt away with it.
"""

from __future__ import annotations

import os
import sys

from ... import calls
from ...base.values import members, text
from ...core.doing_kinds import Doing
from ...core.event import Abilities, Call, Event
from ...core.state import State
from .. import (
    Adapter,
    Payload,
    Recalled,
    claude_format,
    ending_its_turn,
    transcripts,
    unheard_turn_end,
)
from . import shells

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...core.event import Kind

KINDS: dict[str, Kind] = {
    "BeforeAgent": "prompt",
    "BeforeTool": "call_start",
    "AfterTool": "call",
    "Notification": "wait",
    "AfterAgent": "turn_end",
    "SessionEnd": "session_end",
}
LONGEST_WITH_NOTE = 39_000
LAST_HOOKS_SECONDS = 10  # A turn's last hooks may fire this long after it was stopped.


def read(payload: Payload, _: list[str]) -> Event | None:
    kind = KINDS.get(text(payload.get("hook_event_name")))
    if kind is None or (kind == "wait" and payload.get("notification_type") != "ToolPermission"):
        return None
    response = members(payload.get("tool_response"))
    event = Event(
        agent="gemini",
        kind=kind,
        session=text(payload.get("session_id")),
        folder=text(payload.get("cwd")),
        call=_call(payload, response) if kind in ("call_start", "call") else None,
        human=kind == "prompt",
        process=_process(),
        script_words=("-p", "--prompt"),
        status_file=text(payload.get("transcript_path")),
        can_speak=kind == "prompt" or _takes_a_note(response),
        abilities=Abilities(hides_interruptions=True),
    )
    if kind == "session_end":
        event.id = str(event.process)  # SessionEnd fires twice.
    elif kind == "call" and payload.get("tool_name") == "list_background_processes":
        ends = shells.listed_ends(text(response.get("llmContent")))
        event.earlier = tuple(
            Event(agent=event.agent, kind="job_end", session=event.session, call=end)
            for end in ends
        )
    elif event.call and event.call.outcome == "interrupted":
        return ending_its_turn(event)
    return event


def observe(state: State) -> Doing | None:
    seen = _early_end(state.status_file)
    went_on = seen and (state.last_activity or 0) > (seen.since or 0) + LAST_HOOKS_SECONDS
    return None if went_on else seen


def _call(payload: Payload, response: Payload) -> Call:
    content = text(response.get("llmContent"))
    is_shell = payload.get("tool_name") == "run_shell_command"
    result = shells.result(content) if is_shell else shells.Result(output=content)
    return calls.describe(
        payload.get("tool_name"),
        payload.get("tool_input"),
        folder=payload.get("cwd"),
        success=result.success and not response.get("error"),
        exit_code=result.exit_code,
        output=result.output,
        cut_short=result.cut_short,
        job=result.job,
    )


def _process() -> int | None:
    """Gemini CLI's process id. That is our parent, unless a script wraps Python."""
    if sys.platform != "linux":
        return None
    parent = os.getppid()
    try:
        program = os.path.basename(os.readlink(f"/proc/{parent}/exe"))
    except OSError:
        return None
    return parent if program.startswith(("node", "gemini")) else None


def _recall(event: Event, state: State, now: float) -> Recalled:
    """Finds an Esc outside a call, which fires no hook. A failed turn does fire AfterAgent."""
    seen = _early_end(event.status_file) if event.kind == "prompt" else None
    if seen and seen.kind == "interrupted" and (state.last_activity or now) < (seen.since or 0):
        return Recalled(events=[unheard_turn_end(event, "interrupted", seen.since or now)])
    return Recalled()


def _early_end(transcript: str) -> Doing | None:
    """Esc or a failed request in the last turn, which only the transcript tells."""
    for at, message in transcripts.latest(transcript, b'"user"', b'"info"', b'"error"'):
        kind, content = message.get("type"), message.get("content")
        parts = content if isinstance(content, list) else []
        if kind == "user" and not any("functionResponse" in members(part) for part in parts):
            break
        if kind == "info" and content == "Request cancelled.":
            return Doing(kind="interrupted", since=at)
        if kind == "error" and text(content).startswith("[API Error"):
            return Doing(kind="error", since=at)
    return None


def _takes_a_note(response: Payload) -> bool:
    """A note is dropped on an error, replaces an image's text, and displaces long output."""
    output = response.get("llmContent")
    return not response.get("error") and isinstance(output, str) and len(output) < LONGEST_WITH_NOTE


ADAPTER = Adapter(read=read, answer=claude_format.answer, recall=_recall, observe=observe)
