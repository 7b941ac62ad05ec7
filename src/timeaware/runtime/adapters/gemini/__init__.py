"""Gemini CLI's hook payloads, as of 0.72.0.

SessionStart is never answered: on resume, its text would take the user's prompt away with it.
"""

from __future__ import annotations

import os
import sys

from ... import calls
from ...base import clock
from ...base.record import copy_of
from ...base.values import members, text
from ...core.event import Call, Event
from .. import Adapter, Observation, claude_format, transcripts
from . import shells

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...core.event import Kind
    from ...core.state import State
    from .. import Payload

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
        status_file=text(payload.get("transcript_path")),
        can_speak=kind == "prompt" or _takes_a_note(response),
        hides_interruptions=True,
    )
    if kind == "prompt":
        event.earlier = _unheard_end(event)
    elif kind == "session_end":
        event.id = str(event.process)  # It fires twice.
    elif kind == "call" and payload.get("tool_name") == "list_background_processes":
        ends = shells.listed_ends(text(response.get("llmContent")))
        event.earlier = tuple(
            Event(agent=event.agent, kind="job_end", session=event.session, call=end)
            for end in ends
        )
    elif event.call and event.call.outcome == "interrupted":
        return _interruption(event)
    return event


def observe(state: State) -> Observation | None:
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
    """Our command takes its shell's place. But a script around Python would be the parent too."""
    if sys.platform != "linux":
        return None
    parent = os.getppid()
    try:
        program = os.path.basename(os.readlink(f"/proc/{parent}/exe"))
    except OSError:
        return None
    return parent if program.startswith(("node", "gemini")) else None


def _interruption(call: Event) -> Event:
    """Esc ends the turn with the call, and no other hook follows."""
    end = copy_of(call)
    call.at = clock.now()
    end.kind, end.ending, end.call, end.earlier = "turn_end", "interrupted", None, (call,)
    return end


def _unheard_end(prompt: Event) -> tuple[Event, ...]:
    seen = _early_end(prompt.status_file)
    if seen is None or seen.status != "interrupted":
        return ()  # A failed turn has its AfterAgent.
    end = Event(agent=prompt.agent, kind="turn_end", session=prompt.session, ending="interrupted")
    end.at = seen.since
    return (end,)


def _early_end(transcript: str) -> Observation | None:
    """Esc or a failed request in the last turn, which only the transcript tells."""
    for at, message in transcripts.latest(transcript, b'"user"', b'"info"', b'"error"'):
        kind, content = message.get("type"), message.get("content")
        parts = content if isinstance(content, list) else []
        if kind == "user" and not any("functionResponse" in members(part) for part in parts):
            break
        if kind == "info" and content == "Request cancelled.":
            return Observation(status="interrupted", since=at)
        if kind == "error" and text(content).startswith("[API Error"):
            return Observation(status="error", since=at)
    return None


def _takes_a_note(response: Payload) -> bool:
    """A note is dropped on an error, replaces an image's text, and displaces long output."""
    output = response.get("llmContent")
    return not response.get("error") and isinstance(output, str) and len(output) < LONGEST_WITH_NOTE


ADAPTER = Adapter(read=read, answer=claude_format.answer, observe=observe)
