"""One module for each payload dialect, named by the launcher's first argument."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    from ..core.event import Event

    Payload = dict[str, Any]

    class Adapter(Protocol):
        def read(self, payload: Payload, *arguments: str) -> Event | None:
            """The event in a payload, or None if it is not for us."""

        def answer(self, payload: Payload, note: str, *, visible: bool) -> Payload | None:
            """What to print. The note is empty for most events."""


def hook_specific_output(payload: Payload, note: str, **_: bool) -> Payload | None:
    """The answer that Claude Code defined and others took over."""
    output = {"hookEventName": payload.get("hook_event_name"), "additionalContext": note}
    return {"hookSpecificOutput": output} if note else None


def number_after(prefix: str, text: str) -> int | None:
    """The number at the start of `text` after `prefix`, as in `Exit code 3`."""
    digits = text[len(prefix) :][:12].split("\n")[0].rstrip(">") if text.startswith(prefix) else ""
    return int(digits) if digits.removeprefix("-").isdecimal() else None
