"""One module for each fact: what it remembers, when it is due, and its words.

Each module's `tell(context, note)` is called for every event, even if the note will not be heard.
"""

from __future__ import annotations

from collections.abc import Callable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..context import Context
    from ..note import Note

# The facts in the order that they are told. The stamp depends on the others, so it comes last.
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
    "hangs",
    "details",
    "unattended",
    "hurry",
    "stamp",
)


def tellers() -> list[Callable[[Context, Note], None]]:
    # importlib would be one more import on every tool call.
    return [__import__(name, globals(), fromlist=["tell"], level=1).tell for name in FACTS]
