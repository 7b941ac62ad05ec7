"""Gemini CLI's hook payloads, as of 0.72.0.

SessionStart is never answered: on resume, its text would take the user's prompt away with it.
"""

from __future__ import annotations

from .. import calls
from ..base.values import members, text
from ..core.event import Call, Event
from . import Adapter, claude_format, number_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.event import Kind
    from . import Payload

KINDS: dict[str, Kind] = {
    "BeforeAgent": "prompt",
    "BeforeTool": "call_start",
    "AfterTool": "call",
    "AfterAgent": "turn_end",
}
LONGEST_WITH_NOTE = 39_000


def read(payload: Payload, _: list[str]) -> Event | None:
    kind = KINDS.get(text(payload.get("hook_event_name")))
    if kind is None:
        return None
    response = members(payload.get("tool_response"))
    return Event(
        agent="gemini",
        kind=kind,
        session=text(payload.get("session_id")),
        folder=text(payload.get("cwd")),
        call=_call(payload, response) if kind in ("call_start", "call") else None,
        human=kind == "prompt",
        can_speak=kind == "prompt" or _takes_a_note(response),
    )


def _call(payload: Payload, response: Payload) -> Call:
    output = text(response.get("llmContent"))
    is_shell = payload.get("tool_name") == "run_shell_command"
    # The process group's id differs in every run, and may be too short to pass for noise.
    output = output.rpartition("\nProcess Group PGID:")[0] or output
    codes = (number_after("Exit Code: ", line) for line in output.rsplit("\n", 3)[-3:])
    return calls.describe(
        payload.get("tool_name"),
        payload.get("tool_input"),
        success=not response.get("error"),
        exit_code=next(filter(None, codes), None) if is_shell else None,
        output=output,
    )


def _takes_a_note(response: Payload) -> bool:
    """A note is dropped on an error, replaces an image's text, and displaces long output."""
    output = response.get("llmContent")
    return not response.get("error") and isinstance(output, str) and len(output) < LONGEST_WITH_NOTE


ADAPTER = Adapter(read=read, answer=claude_format.answer)
