"""Esc and a failed request, which only Gemini CLI's transcript tells. Its format is internal."""

from __future__ import annotations

import json

from ...base import clock, files
from ...base.values import members, text
from .. import Sign

SEARCHED = 2**20


def early_end(transcript: str) -> Sign | None:
    """Of the last turn."""
    try:
        for line in files.last_lines(transcript, SEARCHED):
            if not (line.startswith(b'{"id":') and line.endswith(b"}")):
                continue
            message = members(json.loads(line))
            kind, content = message.get("type"), message.get("content")
            if kind == "user" and b'"functionResponse"' not in line:
                break
            if kind == "info" and content == "Request cancelled.":
                return Sign(status="interrupted", since=_when(message))
            if kind == "error" and text(content).startswith("[API Error"):
                return Sign(status="error", since=_when(message))
    except (OSError, ValueError):
        pass
    return None


def _when(message: dict[str, object]) -> float:
    return clock.from_utc(text(message.get("timestamp")))
