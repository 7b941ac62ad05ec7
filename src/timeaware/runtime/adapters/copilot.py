"""Copilot CLI's hook payloads, as of 1.0.102. They do not name their event, so the command does."""

from __future__ import annotations

from .. import calls
from ..event import Call, Event, text
from . import number_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import Payload

KINDS = {
    "userPromptTransformed": "prompt",
    "preToolUse": "call_start",
    "postToolUse": "call",
    "postToolUseFailure": "call",
    "preCompact": "compaction",
    "agentStop": "turn_end",
}
# Text on any other event is lost on resume, which would change what the model was sent.
SPEAKS_ON = ("userPromptTransformed", "postToolUse")


def read(payload: Payload, *arguments: str) -> Event | None:
    name = arguments[0]
    if name not in KINDS:
        return None
    kind, subagent = KINDS[name], text(payload.get("agentId"))
    return Event(
        agent="copilot",
        kind=kind,
        session=text(payload.get("parentAgentId")) or text(payload.get("sessionId")),
        subagent=subagent,
        folder=text(payload.get("cwd")),
        call=_call(payload, name) if kind in ("call_start", "call") else None,
        human=kind == "prompt" and not subagent,
        # Our answer replaces the whole prompt, so there must be one to add to.
        can_speak=name in SPEAKS_ON
        and (kind == "call" or bool(text(payload.get("transformedPrompt")))),
        stamps_prompts=True,
    )


def answer(payload: Payload, note: str, **_: bool) -> Payload | None:
    if not note:
        return None
    if prompt := text(payload.get("transformedPrompt")):
        return {"modifiedTransformedPrompt": f"{prompt}\n\n{note}"}
    return {"additionalContext": note}


def _call(payload: Payload, name: str) -> Call:
    result = payload.get("toolResult")
    output = text(result.get("textResultForLlm")) if isinstance(result, dict) else ""
    # A failed command counts as a success. The last line has its code, and a shell id that varies.
    before, marker, status = output.rpartition("<shellId: ")
    is_shell = payload.get("toolName") in ("bash", "powershell") and marker
    exit_code = number_after("completed with exit code ", status.partition(" ")[2])
    return calls.describe(
        payload.get("toolName"),
        payload.get("toolArgs"),
        success=name != "postToolUseFailure",
        exit_code=exit_code if is_shell else None,
        error=payload.get("error") or before,
    )
