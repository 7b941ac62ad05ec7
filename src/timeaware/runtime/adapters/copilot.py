"""Copilot CLI's hook payloads, as of 1.0.102. They do not name their event, so the command does."""

from __future__ import annotations

import json
import os

from .. import calls
from ..base import clock, files
from ..base.values import identifier, members, seconds, text
from ..core.event import Call, Event
from . import Adapter, Reply, number_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.event import Kind
    from . import Payload

KINDS: dict[str, Kind] = {
    "userPromptTransformed": "prompt",
    "preToolUse": "call_start",  # Only a project that an earlier release set up still has it.
    "postToolUse": "call",
    "postToolUseFailure": "call",
    "preCompact": "compaction",
    "agentStop": "turn_end",
}
SEARCHED = 2 * 2**20


def read(payload: Payload, arguments: list[str]) -> Event | None:
    name = arguments[0]
    if name not in KINDS:
        return None
    kind, subagent = KINDS[name], identifier(payload.get("agentId"))
    return Event(
        agent="copilot",
        kind=kind,
        session=_session(payload),
        subagent=subagent,
        folder=text(payload.get("cwd")),
        call=_call(payload, name) if kind in ("call_start", "call") else None,
        human=kind == "prompt" and not subagent,
        can_speak=_can_speak(payload, name),
        stamps_prompts=True,
    )


def answer(payload: Payload, reply: Reply) -> Payload | None:
    if not reply.note:
        return None
    if prompt := text(payload.get("transformedPrompt")):
        return {"modifiedTransformedPrompt": f"{prompt}\n\n{reply.note}"}
    return {"additionalContext": reply.note}


def _can_speak(payload: Payload, name: str) -> bool:
    """Text on any other event is lost on resume, which would change what the model was sent."""
    if name == "userPromptTransformed":
        # Our answer replaces the whole prompt, so there must be one to add to.
        return bool(text(payload.get("transformedPrompt")))
    return name == "postToolUse"


def _call(payload: Payload, name: str) -> Call:
    output = text(members(payload.get("toolResult")).get("textResultForLlm"))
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
        output=payload.get("error") or before,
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


ADAPTER = Adapter(read=read, answer=answer)
