"""Codex's hook payloads, as of 0.177.3. What they leave out is read from the transcript."""

from __future__ import annotations

import json

from .. import calls
from ..base import files
from ..core.event import Event, seconds, text
from . import hook_specific_output
from .claude import common_fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import Payload

SEARCHED = 4 * 2**20

answer = hook_specific_output


def read(payload: Payload, *_: str) -> Event | None:
    event = common_fields("codex", payload)
    if event is None or event.kind != "call":
        return event
    provider, item = _transcript(text(payload.get("transcript_path")), event.id)
    # The note lands between a call and its output, which strict providers answer with HTTP 400.
    event.midrun_is_safe = provider == "openai"
    event.call = calls.describe(
        payload.get("tool_name"),
        payload.get("tool_input"),
        duration_ms=_milliseconds(item.get("duration")),
        # Only the shell fires this event after a failure.
        success=None if payload.get("tool_name") == "Bash" else True,
        exit_code=item.get("exit_code"),
        error=payload.get("tool_response"),
    )
    return event


def _transcript(path: str, call_id: str) -> tuple[object, Payload]:
    """The provider and the finished call. The format is internal, so both may be unknown."""
    try:
        with files.open_to_read(path) as file:
            provider = _record(file.readline(SEARCHED)).get("model_provider")
    except (OSError, ValueError):
        return None, {}
    quoted_id = json.dumps(call_id).encode()
    for line in files.last_lines(path, SEARCHED) if call_id else ():
        record = _record(line) if quoted_id in line else {}
        item = record.get("item") if record.get("type") == "item_completed" else None
        if isinstance(item, dict) and item.get("id") == call_id:
            return provider, item
    return provider, {}


def _record(line: bytes) -> Payload:
    try:
        return dict(json.loads(line)["payload"])
    except (ValueError, LookupError, TypeError):
        return {}


def _milliseconds(duration: object) -> float | None:
    if not isinstance(duration, dict) or (whole := seconds(duration.get("secs"))) is None:
        return None
    return 1000 * (whole + (seconds(duration.get("nanos"), 10**9) or 0))
