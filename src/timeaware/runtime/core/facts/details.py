"""The turn's number and the session's length, on every prompt."""

from __future__ import annotations

from ...base.durations import brief
from ..context import Context
from ..note import Note


def tell(context: Context, note: Note) -> None:
    if context.event.kind != "prompt" or not context.settings.details:
        return
    state, now = context.state, context.now
    parts = [f"Turn {state.turns}", f"session {brief(now - (state.started or now))}"]
    if context.previous_prompt is not None:
        parts.append(f"{brief(now - context.previous_prompt)} since the last prompt")
    note.add(", ".join(parts))
