"""One module for each fact: what it remembers, when it is due, and its words.

Its `tell(context, note)` is called for every event, whether or not the note will be heard.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Callable

    from ..context import Context
    from ..note import Note

# In the order that they are told. The stamp depends on the others, so it is decided last.
FACTS = (
    "baseline",
    "summary",
    "gap",
    "changes",
    "branch",
    "running",
    "other_sessions",
    "deadline",
    "slowness",
    "repeat",
    "usual",
    "details",
    "unattended",
    "stamp",
)


def tellers() -> list[Callable[[Context, Note], None]]:
    # importlib would be one more import on every tool call.
    return [__import__(name, globals(), fromlist=["tell"], level=1).tell for name in FACTS]
