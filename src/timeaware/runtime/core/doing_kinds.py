"""The one list of what a session can be doing. The state, the adapters and the views all use it."""

from __future__ import annotations

from ..base.durations import brief
from ..base.record import Record
from .figure import Usual

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    DoingKind = Literal[
        "approval", "question", "overdue", "error", "interrupted", "waiting", "repeating",
        "polling", "running", "thinking", "working", "background", "new", "unknown", "ended",
    ]  # fmt: skip

# The words for each kind, with the most pressing first.
WORDS: dict[DoingKind, str] = {
    "approval": "needs approval",
    "question": "asks a question",
    "overdue": "overdue",
    "error": "stopped by an error",
    "interrupted": "interrupted",
    "waiting": "waiting for you",
    "repeating": "repeating a failure",
    "polling": "polling",
    "running": "running",
    "thinking": "thinking",
    "working": "working, cannot tell on what",
    "background": "background",
    "new": "not prompted yet",
    "unknown": "unknown, last heard of",
    "ended": "ended",
}
ASKING = ("approval", "question")
AFTER_A_TURN = ("error", "interrupted", "waiting")
AT_WORK = ("repeating", "polling", "running", "thinking", "working")
NEEDS_PERSON = (*ASKING, "overdue", *AFTER_A_TURN)


class TimedCall(Record):
    """A call that is under way, beside its usual time."""

    name: str
    started: float
    usual: Usual | None = None
    late_by: float | None = None  # None unless the call is overdue


class Doing(Record):
    kind: DoingKind
    since: float | None = None
    call: TimedCall | None = None
    may_be_answered: bool = False  # The agent does not show when an approval is given.

    @property
    def needs_person(self) -> bool:
        return self.kind in NEEDS_PERSON

    def words(self, now: float) -> str:
        said = WORDS[self.kind]
        if self.since is None:
            return said
        age = brief(max(0, now - self.since))
        if self.call is None:
            return f"{said} {age} ago" if self.kind in ("unknown", "ended") else f"{said}, {age}"
        usual = self.call.usual
        name = usual.name if usual else self.call.name  # `pytest` may take far longer than a part.
        if self.kind == "overdue":
            return f"{said}: {name}, {age}" + (f", usually {usual.words}" if usual else "")
        timed = f"{name}, {age}" + (f" of usually {usual.words}" if usual else "")
        return timed if self.kind == "running" else f"{said}: {timed}"
