# Written by timeaware setup, checksum 000000000000.
"""Maps Hermes' hooks to timeaware's events, and places the notes that come back."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

TIMEOUT = 3
NOT_PEOPLE = ("cron", "curator", "subagent")
NOTIFICATIONS = ("[ASYNC DELEGATION", "[IMPORTANT: Background process")
SUMMARY = "[CONTEXT COMPACTION"

# One gateway serves many sessions from many threads. Tool calls name only their session's id.
_sessions: dict[str, dict[str, Any]] = {}
_lock = threading.Lock()


def register(ctx: Any) -> None:
    ctx.register_hook("pre_llm_call", _guarded(_prompt))
    ctx.register_hook("post_llm_call", _guarded(_turn_end))
    ctx.register_hook("subagent_start", _guarded(_subagent))
    ctx.register_middleware("tool_execution", _around_tool)
    ctx.register_command("timeaware", _show_settings, description="Show timeaware's settings")


def _prompt(
    session_id: str,
    user_message: Any,
    conversation_history: list[Any],
    platform: str = "",
    **fields: Any,
) -> dict[str, str] | None:
    _session(session_id)["platform"] = platform
    _notice_shrinking(session_id, conversation_history)
    is_text = isinstance(user_message, str)  # With an image, Hermes drops our context.
    human = platform not in NOT_PEOPLE and not (is_text and user_message.startswith(NOTIFICATIONS))
    replies = [message for message in conversation_history if message.get("role") == "assistant"]
    last_reply = replies[-1].get("timestamp") if replies else None
    note = _tell(
        session_id,
        kind="prompt",
        id=fields.get("turn_id"),
        human=human,
        can_speak=is_text,
        last_activity=last_reply,
    )
    return {"context": note} if note else None


def _turn_end(session_id: str, conversation_history: list[Any], **fields: Any) -> None:
    _notice_shrinking(session_id, conversation_history)
    _tell(session_id, kind="turn_end", id=fields.get("turn_id"))


def _subagent(parent_session_id: str, child_session_id: str, **_: Any) -> None:
    _session(child_session_id)["root"] = _session(parent_session_id).get("root", parent_session_id)


def _around_tool(next_call: Callable[[], Any], **fields: Any) -> Any:
    started = time.time()
    result = next_call()
    return _guarded(_with_note)(result=result, seconds=time.time() - started, **fields) or result


def _with_note(result: Any, seconds: float, session_id: str, **fields: Any) -> str | None:
    parsed = None
    with suppress(TypeError, ValueError):
        parsed = json.loads(result)
    # Only as a key inside the object: text after it turns off Hermes' own loop detection.
    outcome = parsed if isinstance(parsed, dict) else {}
    failed = bool(outcome.get("error") or outcome.get("exit_code"))
    call = {
        "tool": fields.get("tool_name"),
        "args": fields.get("args"),
        "duration_ms": seconds * 1000,
        "includes_wait": True,
        "success": not failed if outcome else None,
        "exit_code": outcome.get("exit_code"),
        "error": f"{outcome.get('error')}\n{outcome.get('output')}" if failed else "",
    }
    note = _tell(
        session_id, kind="call", id=fields.get("tool_call_id"), can_speak=bool(outcome), call=call
    )
    if not note:
        return None
    # Spliced in, since writing the object again would respell its numbers, escapes and spaces.
    members, brace, after = result.rpartition("}")
    return f'{members}, "timeaware": {json.dumps(note, ensure_ascii=False)}{brace}{after}'


def _show_settings(_typed: str = "") -> str:
    """Read-only, and no notes: whoever types this in a gateway may not be its owner."""
    settings = _ask({"kind": "command", "arguments": ["config", "--agent", "hermes"]})
    return settings or "timeaware did not answer. Run `timeaware doctor`."


def _notice_shrinking(session_id: str, history: list[Any]) -> None:
    """No hook marks a compaction or an undo, but both shorten the history."""
    known = _session(session_id)
    shrunk, known["length"] = len(history) < known.get("length", 0), len(history)
    summary = hash(tuple(text for m in history if SUMMARY in (text := str(m.get("content")))))
    summarised, known["summary"] = known.get("summary") != summary, summary
    if shrunk:
        _tell(session_id, kind="compaction" if summarised else "rewind")


def _session(session_id: str) -> dict[str, Any]:
    with _lock:
        _sessions[session_id] = _sessions.pop(session_id, {})
        if len(_sessions) > 1000:
            del _sessions[next(iter(_sessions))]
        return _sessions[session_id]


def _tell(session_id: str, **event: Any) -> str:
    known = _session(session_id)
    root = known.get("root", session_id)
    event.update(session=root, subagent="" if root == session_id else session_id)
    event["platform"] = _session(root).get("platform")
    event["folder"] = os.environ.get("TERMINAL_CWD") or os.getcwd()
    with suppress(ImportError):
        from hermes_time import get_timezone

        event["zone"] = getattr(get_timezone(), "key", None)
    return _ask(event)


def _ask(event: dict[str, Any]) -> str:
    windows = sys.platform == "win32"
    system = "C:/ProgramData/timeaware" if windows else "/usr/local/share/timeaware"
    name = "timeaware-hook.cmd" if windows else "timeaware-hook"
    with suppress(Exception):
        launchers = (Path.home() / ".local/share/timeaware" / name, Path(system, name))
        launcher = next(filter(Path.exists, launchers))
        command = ["/bin/sh", str(launcher), "shim", "hermes"]
        # Not subprocess.run: on Windows it waits for the pipes even after its timeout.
        child = subprocess.Popen(
            f'cmd /d /s /c ""{launcher}" shim hermes"' if windows else command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        try:
            output, _ = child.communicate(
                json.dumps({"v": 1, **event}, default=str).encode(), TIMEOUT
            )
        finally:
            child.kill()
            child.wait()
        text = json.loads(output)["text"]
        return text if isinstance(text, str) else ""
    return ""


def _guarded(handler: Callable[..., Any]) -> Callable[..., Any]:
    def call(**fields: Any) -> Any:
        with suppress(Exception):
            return None if _in_background_review() else handler(**fields)
        return None

    return call


def _in_background_review() -> bool:
    """A throwaway fork that uses the session's own id. Its parallel tools run in other threads."""
    provenance = sys.modules.get("tools.skill_provenance")
    in_review = getattr(provenance, "is_background_review", bool)
    return threading.current_thread().name == "bg-review" or bool(in_review())
