"""Cursor's hook payloads, as of its SDK 1.5.3."""

from __future__ import annotations

from .. import calls
from ..base import clock
from ..base.durations import HOUR
from ..base.values import identifier, json_object, members, seconds, text
from ..core.event import Abilities, Call, Event
from ..core.waits import QUICKEST_PERSON
from . import Adapter, Payload, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.event import Ending, Kind, Outcome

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
LIMIT_SLACK = 2  # seconds that may pass between a command's time limit and its hook
LONGEST_SUBAGENT = 12 * HOUR


def read(payload: Payload, _: list[str]) -> Event | None:
    kind = KINDS.get(text(payload.get("hook_event_name")))
    if kind is None:
        return None
    roots = payload.get("workspace_roots")
    folder = _folder(text(roots[0])) if isinstance(roots, list) and roots else ""
    session, subagent = text(payload.get("conversation_id")), ""
    if payload.get("parent_tool_call_id"):
        subagent = identifier(session)
        session = _parent_of(subagent, folder)
    return Event(
        agent="cursor",
        kind=kind,
        session=session,
        subagent=subagent,
        id=text(payload.get("tool_use_id")),
        folder=folder,
        call=_call(payload, folder) if kind == "call" else None,
        ending=ENDINGS.get(text(payload.get("status")), "done"),
        human=kind == "prompt",
        can_speak=kind in ("prompt", "call"),
        abilities=Abilities(stamps_prompts=True),
    )


def answer(payload: Payload, reply: Reply) -> Payload:
    return {"additional_context": reply.note} if reply.note else {}


def _folder(root: str) -> str:
    """A workspace root as a path. On Windows, Cursor sends a form such as /c:/Users/pat."""
    return root[1:] if root.startswith("/") and root[2:4] == ":/" else root


def _call(payload: Payload, root: str) -> Call:
    # An unstreamed command and an MCP tool report their failures inside a success.
    output = json_object(text(payload.get("tool_output")))
    failed = payload["hook_event_name"] == "postToolUseFailure" or output.get("isError") is True
    code = output.get("exitCode")  # Cursor gives 1 for every failure.
    call = calls.describe(
        payload.get("tool_name"),
        payload.get("tool_input"),
        folder=payload.get("cwd") or root,
        duration_ms=payload.get("duration"),
        success=not failed and not code,
        exit_code=None if code else code,
        output=payload.get("error_message") or output.get("output", payload.get("tool_output")),
        cut_short=_cut_short(payload, output),
    )
    if payload.get("tool_name") == "Shell":
        _allow_for_the_dialog(call, payload, output)
    return call


def _allow_for_the_dialog(call: Call, payload: Payload, output: Payload) -> None:
    """A command's duration starts before its approval. A refusal arrives as a silent success."""
    call.includes_wait = True
    has_waited = _past_its_limit(payload) > LIMIT_SLACK
    may_be_refusal = not output.get("output") and (call.duration or 0) >= QUICKEST_PERSON
    if output.get("exitCode") == 0 and call.outcome != "running" and (has_waited or may_be_refusal):
        call.outcome, call.exit_code, call.duration = "unknown", None, None
    elif has_waited or payload.get("failure_type") == "permission_denied":
        call.duration = None


def _past_its_limit(payload: Payload) -> float:
    limit = seconds(members(payload.get("tool_input")).get("timeout"), 1000)
    return (seconds(payload.get("duration"), 1000) or 0) - limit if limit else -1


def _parent_of(subagent: str, folder: str) -> str:
    """A subagent's parent, which no payload names: the only session at work here, if any."""
    from .. import settings
    from ..store import sessions

    now, at_work = clock.now(), []
    for used, session in sessions.newest_first(settings.load("cursor").state_folder):
        if now - used > LONGEST_SUBAGENT:
            break
        state = session.load() if session.agent == "cursor" else None
        if state and subagent in state.model_contexts:
            return state.session
        if state and state.folder == folder and state.turn_started is not None:
            at_work.append(state.session)
    return at_work[0] if len(at_work) == 1 else ""


def _cut_short(payload: Payload, output: Payload) -> Outcome | None:
    is_shell = payload.get("tool_name") == "Shell"
    is_at_limit = is_shell and 0 <= _past_its_limit(payload) <= LIMIT_SLACK
    if payload.get("is_interrupt"):
        return "timed-out" if is_at_limit else "interrupted"
    if is_shell and ("shell_id" in output or (is_at_limit and output.get("exitCode") == 0)):
        return "running"
    return CUT_SHORT.get(text(payload.get("failure_type")))


ADAPTER = Adapter(read=read, answer=answer)
