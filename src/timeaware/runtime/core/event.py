"""What adapters hand to the core: one event, the same for every agent."""

from __future__ import annotations

import hashlib
import json
from types import SimpleNamespace

KINDS = ("start", "prompt", "call_start", "call", "turn_end", "compaction", "rewind")


class Call(SimpleNamespace):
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


class Event(SimpleNamespace):
    agent: str
    kind: str
    session: str
    subagent: str = ""
    id: str = ""
    folder: str = ""
    call: Call | None = None
    human: bool = False
    ago: float = 0  # for a prompt that is only heard of afterwards
    last_activity: float | None = None  # as the agent remembers it
    covers: list[float] | None = None  # a summary's first and last moment
    platform: str = ""
    zone: str = ""

    # What the agent can do.
    can_speak: bool = False
    midrun_is_safe: bool = True
    stamps_prompts: bool = False
    ends_turns: bool = True

    # Filled in by the hook, so that the core reads no clock, file or environment.
    time: float = 0
    payload_hash: str = ""
    deadline: str = ""
    ledger_path: str = ""
    changed_files: tuple[str, ...] = ()
    head_moved: bool = False

    @property
    def began(self) -> float:
        return self.time - ((self.call.duration or 0) if self.call else self.ago)


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:12]


def text(value: object) -> str:
    """A payload's field where it is the string that it should be."""
    return value if isinstance(value, str) else ""


def seconds(value: object, per_second: int = 1) -> float | None:
    """A payload's field where it is a believable time or duration."""
    if isinstance(value, bool) or not isinstance(value, (int, float)):
        return None
    return value / per_second if 0 <= value < 2**32 * per_second else None


def is_newer(record: dict[str, object], version: int) -> bool:
    written = record.get("v")
    return isinstance(written, int) and written > version
