"""Cursor's hook payloads, as of its SDK 1.5.3."""

from __future__ import annotations

from .. import calls
from ..base.values import json_object, text
from ..core.event import Call, Event
from . import Adapter, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.event import Ending, Kind, Outcome
    from . import Payload

KINDS: dict[str, Kind] = {
    "beforeSubmitPrompt": "prompt",
    "postToolUse": "call",
    "postToolUseFailure": "call",
    "stop": "turn_end",
    "preCompact": "compaction",
    "sessionEnd": "session_end",
}
ENDINGS: dict[str, Ending] = {"aborted": "interrupted", "error": "error"}
# A call that was refused never ran, so it did not fail.
CUT_SHORT: dict[str, Outcome] = {"timeout": "timed-out", "permission_denied": "interrupted"}


def read(payload: Payload, _: list[str]) -> Event | None:
    kind = KINDS.get(text(payload.get("hook_event_name")))
    if kind is None:
        return None
    roots = payload.get("workspace_roots")
    folder = _folder(text(roots[0])) if isinstance(roots, list) and roots else ""
    return Event(
        agent="cursor",
        kind=kind,
        session=text(payload.get("conversation_id")),
        id=text(payload.get("tool_use_id")),
        folder=folder,
        call=_call(payload, folder) if kind == "call" else None,
        ending=ENDINGS.get(text(payload.get("status")), "done"),
        human=kind == "prompt",
        can_speak=kind in ("prompt", "call"),
        stamps_prompts=True,
    )


def answer(payload: Payload, reply: Reply) -> Payload:
    return {"additional_context": reply.note} if reply.note else {}


def _folder(root: str) -> str:
    """On Windows it is the path of a file URL, such as /c:/Users/pat."""
    return root[1:] if root.startswith("/") and root[2:4] == ":/" else root


def _call(payload: Payload, root: str) -> Call:
    # An unstreamed command and an MCP tool report their failures inside a success.
    output = json_object(text(payload.get("tool_output")))
    failed = payload["hook_event_name"] == "postToolUseFailure" or output.get("isError") is True
    code = output.get("exitCode")  # Any failure's is given as 1.
    return calls.describe(
        payload.get("tool_name"),
        payload.get("tool_input"),
        folder=payload.get("cwd") or root,
        duration_ms=payload.get("duration"),
        success=not failed and not code,
        exit_code=None if code else code,
        output=payload.get("error_message") or output.get("output") or payload.get("tool_output"),
        cut_short=_cut_short(payload, output),
    )


def _cut_short(payload: Payload, output: Payload) -> Outcome | None:
    if payload.get("is_interrupt"):
        return "interrupted"
    if payload.get("tool_name") == "Shell" and "shell_id" in output:
        return "running"
    return CUT_SHORT.get(text(payload.get("failure_type")))


ADAPTER = Adapter(read=read, answer=answer)
