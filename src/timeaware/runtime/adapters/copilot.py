"""Copilot CLI's hook payloads, as of 1.0.102. They do not name their event, so the command does."""

from __future__ import annotations

import json
import os

from .. import calls
from ..base import clock, files
from ..core.event import Call, Event, seconds, text
from . import number_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import Payload

KINDS = {
    "userPromptTransformed": "prompt",
    "preToolUse": "call_start",  # Only a project that an earlier release set up still has it.
    "postToolUse": "call",
    "postToolUseFailure": "call",
    "preCompact": "compaction",
    "agentStop": "turn_end",
}
# Text on any other event is lost on resume, which would change what the model was sent.
SPEAKS_ON = ("userPromptTransformed", "postToolUse")
SEARCHED = 2 * 2**20


def read(payload: Payload, *arguments: str) -> Event | None:
    name = arguments[0]
    if name not in KINDS:
        return None
    kind, subagent = KINDS[name], text(payload.get("agentId"))
    return Event(
        agent="copilot",
        kind=kind,
        session=_session(payload),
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
    call = calls.describe(
        payload.get("toolName"),
        payload.get("toolArgs"),
        duration_ms=None if name == "preToolUse" else _milliseconds(payload),
        success=name != "postToolUseFailure",
        exit_code=exit_code if is_shell else None,
        error=payload.get("error") or before,
    )
    call.includes_wait = True
    return call


def _session(payload: Payload) -> str:
    return text(payload.get("parentAgentId")) or text(payload.get("sessionId"))


def _milliseconds(payload: Payload) -> float | None:
    """Since the call's start in Copilot's own log. The format is internal, so it may be unknown.

    A preToolUse hook could time it, but denies every tool whenever hooks cannot start.
    """
    home = os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
    log = os.path.join(home, "session-state", os.path.basename(_session(payload)), "events.jsonl")
    ended = seconds(payload.get("timestamp"), 1000)
    try:
        started = _start(log, payload.get("toolName"), payload.get("toolArgs"))
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None
    return None if started is None or ended is None else 1000 * (ended - started)


def _start(log: str, tool: object, arguments: object) -> float | None:
    finished = set()
    for line in files.last_lines(log, SEARCHED):
        if line.startswith((b'{"type":"session.resume"', b'{"type":"abort"')):
            break  # A call from before may have begun and never ended.
        if line.startswith(b'{"type":"tool.execution_') and line.endswith(b"}"):
            entry = json.loads(line)
            about = entry["data"]
            if entry["type"] == "tool.execution_complete":
                finished.add(about["toolCallId"])
            elif about.get("toolName") == tool and about.get("arguments") == arguments:
                # A quick call's start may not be written yet, and then this is an earlier one's.
                is_earlier = about["toolCallId"] in finished
                return None if is_earlier else clock.from_utc(entry["timestamp"])
    return None
