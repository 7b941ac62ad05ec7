"""Gemini CLI's hook payloads, as of 0.72.0.

SessionStart is never answered: on resume, its text would take the user's prompt away with it.
"""

from __future__ import annotations

from .. import calls
from ..core.event import Event, text
from . import hook_specific_output, number_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import Payload

KINDS = {
    "BeforeAgent": "prompt",
    "BeforeTool": "call_start",
    "AfterTool": "call",
    "AfterAgent": "turn_end",
}
LONGEST_WITH_NOTE = 39_000

answer = hook_specific_output


def read(payload: Payload, *_: str) -> Event | None:
    kind = KINDS.get(text(payload.get("hook_event_name")))
    if kind is None:
        return None
    response = payload.get("tool_response")
    response = response if isinstance(response, dict) else {}
    event = Event(
        agent="gemini",
        kind=kind,
        session=text(payload.get("session_id")),
        folder=text(payload.get("cwd")),
        human=kind == "prompt",
        can_speak=kind == "prompt" or _takes_a_note(response),
    )
    if kind in ("call_start", "call"):
        output = text(response.get("llmContent"))
        is_shell = payload.get("tool_name") == "run_shell_command"
        # The process group's id differs in every run, and may be too short to pass for noise.
        output = output.rpartition("\nProcess Group PGID:")[0] or output
        codes = (number_after("Exit Code: ", line) for line in output.rsplit("\n", 3)[-3:])
        event.call = calls.describe(
            payload.get("tool_name"),
            payload.get("tool_input"),
            success=not response.get("error"),
            exit_code=next(filter(None, codes), None) if is_shell else None,
            error=output,
        )
    return event


def _takes_a_note(response: Payload) -> bool:
    """A note is dropped on an error, replaces an image's text, and displaces long output."""
    output = response.get("llmContent")
    return not response.get("error") and isinstance(output, str) and len(output) < LONGEST_WITH_NOTE
