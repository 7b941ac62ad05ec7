"""What an adapter makes of a payload: one event, the same for every agent."""

from __future__ import annotations

import os

from ..base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Kind = Literal["start", "prompt", "call_start", "call", "turn_end", "compaction", "rewind"]

MAIN = ""  # in place of a subagent's id


class Call(Record):
    """A tool call, with its arguments and output reduced to hashes."""

    tool: str
    args_hash: str
    label: str | None = None
    duration: float | None = None
    includes_wait: bool = False  # for the person's approval
    success: bool | None = None
    exit_code: int | None = None
    failure: str = ""  # equal for two failures that are the same
    files: tuple[str, ...] = ()
    edits: bool = False
    asks_person: bool = False


class Event(Record):
    agent: str
    kind: Kind
    session: str
    subagent: str = MAIN
    id: str = ""
    folder: str = ""
    call: Call | None = None
    human: bool = False
    ago: float = 0  # for a prompt that is only heard of afterwards
    last_activity: float | None = None  # as the agent remembers it
    covers: tuple[float, float] | None = None  # a summary's first and last moment
    platform: str = ""
    zone: str = ""

    # What the agent can do.
    can_speak: bool = False
    midrun_is_safe: bool = True
    stamps_prompts: bool = False
    ends_turns: bool = True

    @property
    def is_activity(self) -> bool:
        return self.kind in ("prompt", "call", "turn_end")

    @property
    def finished_call(self) -> Call | None:
        return self.call if self.kind == "call" else None

    def began(self, now: float) -> float:
        if self.call:
            return now - (self.call.duration or 0)
        return now - self.ago

    def paths(self, project: str) -> list[str]:
        """The files that the call read or edited, in full."""
        names = self.call.files if self.call else ()
        joined = (os.path.join(self.folder or project, name) for name in names)
        return [os.path.normpath(path) for path in joined if os.path.isabs(path)]
