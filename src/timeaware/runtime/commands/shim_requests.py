"""What a plugin shim may ask for, besides reporting an event."""

from __future__ import annotations

from .. import settings
from ..adapters import Payload
from ..base.values import process_id, text
from ..core.event import Event
from ..handling.surroundings import Hook


def answer(payload: Payload, agent: str, install: str) -> Payload:
    """Answers one request. Imports are late, since a status line is asked for every few seconds."""
    if payload["kind"] == "command":
        from . import launcher

        return {"text": launcher.capture(payload["arguments"], install)}
    if payload["kind"] == "sessions":
        from . import typed

        return {"text": typed.sessions_table(install)}
    session, folder = text(payload.get("session")), text(payload.get("folder"))
    if not session or not agent.isalnum():
        return {"text": ""}
    if payload["kind"] == "status_line":
        from . import statusline

        return {"text": statusline.line(agent, session, folder, install)}
    from . import typed

    words = payload.get("when" if payload["kind"] == "deadline" else "words")
    command = f"{payload['kind']} {text(words)}".strip()
    event = Event(agent=agent, kind="prompt", session=session, folder=folder, command=command)
    event.process = process_id(payload.get("process"))
    chosen = settings.load(agent, install, folder)
    hook = Hook(event=event, payload_hash="", settings=chosen, install=install)
    answered = typed.answer(hook)
    return {"text": answered.shown, **({"task": answered.task} if answered.task else {})}
