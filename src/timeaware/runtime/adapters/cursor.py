"""Cursor's hook payloads, as of its SDK 1.5.3."""

from __future__ import annotations

import json

from .. import calls
from ..base.values import members, text
from ..core.event import Call, Event
from . import Adapter, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.event import Kind
    from . import Payload

KINDS: dict[str, Kind] = {
    "beforeSubmitPrompt": "prompt",
    "postToolUse": "call",
    "postToolUseFailure": "call",
    "stop": "turn_end",
    "preCompact": "compaction",
}


def read(payload: Payload, _: list[str]) -> Event | None:
    kind = KINDS.get(text(payload.get("hook_event_name")))
    if kind is None:
        return None
    roots = payload.get("workspace_roots")
    return Event(
        agent="cursor",
        kind=kind,
        session=text(payload.get("conversation_id")),
        id=text(payload.get("tool_use_id")),
        folder=_folder(text(roots[0])) if isinstance(roots, list) and roots else "",
        call=_call(payload) if kind == "call" else None,
        human=kind == "prompt",
        can_speak=kind in ("prompt", "call"),
        stamps_prompts=True,
    )


def answer(payload: Payload, reply: Reply) -> Payload:
    return {"additional_context": reply.note} if reply.note else {}


def _folder(root: str) -> str:
    """On Windows it is the path of a file URL, such as /c:/Users/pat."""
    return root[1:] if root.startswith("/") and root[2:4] == ":/" else root


def _call(payload: Payload) -> Call:
    # An unstreamed command and an MCP tool report their failures inside a success.
    output = _output(text(payload.get("tool_output")))
    failed = payload["hook_event_name"] == "postToolUseFailure" or output.get("isError") is True
    return calls.describe(
        payload.get("tool_name"),
        payload.get("tool_input"),
        folder=payload.get("cwd"),
        duration_ms=payload.get("duration"),
        success=not failed,
        exit_code=output.get("exitCode"),
        output=payload.get("error_message") or output.get("output") or payload.get("tool_output"),
        cut_short="interrupted" if payload.get("is_interrupt") else None,
    )


def _output(encoded: str) -> Payload:
    try:
        return members(json.loads(encoded))
    except ValueError:
        return {}


ADAPTER = Adapter(read=read, answer=answer)
