"""What a plugin shim may ask for, besides reporting an event."""

from __future__ import annotations

from .. import settings
from ..base.values import text
from ..core.event import Event
from ..store.surroundings import Hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..adapters import Payload


def answer(payload: Payload, agent: str, install: str) -> str:
    """Each imports its own, since a status line is asked for every few seconds."""
    if payload["kind"] == "command":
        from . import launcher

        return launcher.capture(payload["arguments"], install)
    session, folder = text(payload.get("session")), text(payload.get("folder"))
    if not session or not agent.isalnum():
        return ""
    if payload["kind"] == "status_line":
        from . import statusline

        return statusline.line(agent, session, folder, install)
    from . import typed

    command = f"deadline {text(payload.get('when'))}"
    event = Event(agent=agent, kind="prompt", session=session, folder=folder, command=command)
    chosen = settings.load(agent, install, folder)
    hook = Hook(event=event, payload_hash="", settings=chosen, install=install)
    return typed.answer(hook, may_be_prompt=False)
