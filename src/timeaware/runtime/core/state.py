"""What is remembered of one session. Every collection in it is bounded."""

from __future__ import annotations

from types import SimpleNamespace

from .event import seconds

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    Value = TypeVar("Value")

VERSION = 1
MAIN = ""
MOST_SUBAGENTS = 32


class Reader(SimpleNamespace):
    """One model's context, the main one's or a subagent's: what it was told and what is due."""

    started: float
    failures: dict[str, list[Any]]  # args_hash: failure, when, count, State.edits by then
    introduced: bool = False
    stamped: float | None = None
    stamped_hour: list[int] | None = None
    stamped_day: int | None = None
    told_unattended: float = 0
    told_deadline: float | None = None

    gap: float | None = None
    gap_ended: float = 0
    changed_files: tuple[str, ...] | list[str] = ()
    head_moved: bool = False
    summary: list[Any] | None = None


class State(SimpleNamespace):
    agent: str = ""
    session: str = ""
    folder: str = ""
    zone: str = ""  # the agent's own
    inherited: bool = False  # it had a history before we saw it
    status: str = "waiting"
    started: float | None = None
    last_activity: float | None = None
    last_prompt: float | None = None
    turns: int = 0
    edits: int = 0
    deadline: list[Any] | None = None  # as given, and the moment that it means
    head: list[Any] | None = None

    def __init__(self, **saved: Any) -> None:
        self.readers: dict[str, Reader] = {}
        self.seen: dict[str, list[Any]] = {}  # event key: when, and its payload's hash
        self.running: dict[str, float] = {}  # call key: when it started
        self.durations: dict[str, list[float]] = {}  # args_hash: its last runs
        self.watched: dict[str, list[Any]] = {}  # path: its fingerprint
        self.installs: dict[str, int] = {}  # launcher's folder: which install of it
        readers = {name: Reader(**fields) for name, fields in saved.pop("readers", {}).items()}
        vars(self).update(saved, v=VERSION, readers=readers)

    def is_sound(self) -> bool:
        """In what commands read. A fault anywhere else shows when the hook uses it."""
        texts = self.agent, self.session, self.folder, self.zone, self.status
        moments = [self.started, self.last_activity, self.last_prompt]
        moments += [reader.stamped for reader in self.readers.values()]
        return all(isinstance(text, str) for text in texts) and all(
            moment is None or seconds(moment) is not None for moment in moments
        )

    def reader(self, name: str, now: float) -> Reader:
        main = self.readers.pop(MAIN, None) or Reader(started=now, failures={})
        if name != MAIN:
            subagent = self.readers.get(name) or Reader(started=now, failures={})
            remember(self.readers, name, subagent, MOST_SUBAGENTS)
        self.readers[MAIN] = main
        return self.readers[name]

    def forget_activity(self) -> None:
        """For a time that we did not watch: the session may have been busy all along."""
        self.last_activity = self.last_prompt = None


def remember(recent: dict[str, Value], key: str, value: Value, most: int) -> None:
    """Store as the newest, and drop the oldest beyond `most`."""
    recent.pop(key, None)
    recent[key] = value
    while len(recent) > most:
        del recent[next(iter(recent))]
