# Written by timeaware setup, checksum 000000000000.
"""Maps Hermes' hooks to timeaware's events, and places the notes that come back."""

import threading
import time
from typing import Any

from . import calls
from .events import ask, guarded, memories, memory_of, tell

NOT_PEOPLE = ("cron", "curator", "subagent")
SUMMARY = "[CONTEXT COMPACTION"
# After these errors, Hermes shortens the request and tries again.
TOO_LARGE = ("context_overflow", "payload_too_large", "image_too_large", "long_context_tier")
RECOVERY_SECONDS = 3
LONGEST_NOTICE = 200_000


def register(ctx: Any) -> None:
    ctx.register_hook("pre_llm_call", guarded(_prompt))
    ctx.register_hook("post_llm_call", guarded(_reply))
    ctx.register_hook("on_session_end", guarded(_turn_end))  # Fires after every turn.
    ctx.register_hook("on_session_finalize", guarded(_session_end))
    ctx.register_hook("api_request_error", guarded(_request_failed))
    ctx.register_hook("pre_api_request", guarded(_carry_on))
    ctx.register_hook("pre_approval_request", guarded(calls.asked))
    ctx.register_hook("post_approval_response", guarded(calls.answered))
    ctx.register_hook("subagent_start", guarded(_subagent))
    ctx.register_middleware("tool_execution", calls.around_tool)
    ctx.register_command("timeaware", _show_settings, description="Show timeaware's settings")


def _prompt(
    session_id: str,
    user_message: Any,
    conversation_history: list[Any],
    platform: str = "",
    **fields: Any,
) -> dict[str, str] | None:
    _end_failed_turn(session_id)
    memory_of(session_id).update(platform=platform, in_turn=True)
    _notice_shrinking(session_id, conversation_history)
    is_text = isinstance(user_message, str)  # With an image, Hermes drops our context.
    may_be_a_notice = is_text and user_message.startswith("[")  # Hermes' own, as of a job's end
    note = tell(
        session_id,
        kind="prompt",
        id=fields.get("turn_id"),
        human=platform not in NOT_PEOPLE,
        notice=user_message[:LONGEST_NOTICE] if may_be_a_notice else "",
        can_speak=is_text,
        last_activity=_last_reply_at(session_id, conversation_history),
    )
    return {"context": note} if note else None


def _reply(session_id: str, conversation_history: list[Any], **_: Any) -> None:
    _notice_shrinking(session_id, conversation_history)
    replies = _replies(conversation_history)
    memory_of(session_id).update(replies=_fingerprint(replies), replied_at=time.time())


def _last_reply_at(session_id: str, history: list[Any]) -> Any:
    """The last reply's time. A `/branch` has none in its messages, so its parent's is used."""
    if not (replies := _replies(history)):
        return None
    if replies[-1].get("timestamp") or "replies" in memory_of(session_id):
        return replies[-1].get("timestamp")
    own = _fingerprint(replies)
    return max(
        (each["replied_at"] for each in memories() if each.get("replies") == own), default=None
    )


def _replies(history: list[Any]) -> list[Any]:
    return [message for message in history if message.get("role") == "assistant"]


def _fingerprint(replies: list[Any]) -> int:
    return hash(tuple(str(reply.get("content")) for reply in replies))


def _turn_end(
    session_id: str, completed: bool = False, interrupted: bool = False, **fields: Any
) -> None:
    _carry_on(session_id)
    if memory_of(session_id).pop("in_turn", False):
        ending = "interrupted" if interrupted else "done" if completed else "error"
        tell(session_id, kind="turn_end", id=fields.get("turn_id"), ending=ending)


def _session_end(session_id: str, platform: str = "", reason: str = "", **_: Any) -> None:
    _end_failed_turn(session_id)
    known = memory_of(session_id)
    goes_on = platform == "gateway" and reason == "shutdown"  # after its restart
    if "platform" in known and "root" not in known and not goes_on:
        tell(session_id, kind="session_end")


def _request_failed(
    session_id: str, retryable: bool, retry_count: int, max_retries: int, reason: str, **_: Any
) -> None:
    """Ends a failed turn, which Hermes seldom does, unless a fallback model soon takes over."""
    _carry_on(session_id)
    if reason not in TOO_LARGE and (not retryable or retry_count + 1 >= max_retries):
        timer = threading.Timer(RECOVERY_SECONDS, _end_failed_turn, [session_id])
        timer.daemon, memory_of(session_id)["failing"] = True, timer
        timer.start()


def _carry_on(session_id: str, **_: Any) -> None:
    if timer := memory_of(session_id).pop("failing", None):
        timer.cancel()


def _end_failed_turn(session_id: str) -> None:
    if memory_of(session_id).pop("failing", None):
        tell(session_id, kind="turn_end", ending="error")


def _subagent(parent_session_id: str, child_session_id: str, **_: Any) -> None:
    memory_of(child_session_id)["root"] = memory_of(parent_session_id).get(
        "root", parent_session_id
    )


def _show_settings(_typed: str = "") -> str:
    """Shows settings and nothing more: whoever types this in a gateway may not own it."""
    settings = ask({"kind": "command", "arguments": ["config", "--agent", "hermes"]})
    return settings or "timeaware did not answer. Run `timeaware doctor`."


def _notice_shrinking(session_id: str, history: list[Any]) -> None:
    """Tells of a compaction or an undo, which fire no hook but shorten the history."""
    known = memory_of(session_id)
    shrunk, known["length"] = len(history) < known.get("length", 0), len(history)
    summary = hash(tuple(text for m in history if SUMMARY in (text := str(m.get("content")))))
    summarised, known["summary"] = known.get("summary") != summary, summary
    if shrunk:
        tell(session_id, kind="compaction" if summarised else "rewind")
