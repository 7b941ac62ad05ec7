"""What is remembered of one session. Every collection in it is bounded.

`State` and `ModelContext` have the fields that many modules read. A module that remembers more
declares a `SessionFields` or `ModelContextFields` record, and reaches it with `memory_in`. A
field's name is its name on disk, where the fields of all modules lie side by side.
"""

from __future__ import annotations

from ..base.durations import HOUR
from ..base.record import Record, with_newest, without
from .event import MAIN, Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    from .doing_kinds import DoingKind

    Fields = TypeVar("Fields", bound="SessionFields | ModelContextFields")

MOST_SUBAGENTS = 256


# The name of every stored field.
SESSION_FIELDS: set[str] = set()
MODEL_CONTEXT_FIELDS: set[str] = set()


class SessionFields(Record):
    def __init_subclass__(cls) -> None:
        _declare(cls, SessionFields, SESSION_FIELDS)


class ModelContextFields(Record):
    def __init_subclass__(cls) -> None:
        _declare(cls, ModelContextFields, MODEL_CONTEXT_FIELDS)


def _declare(record: type, base: type, declared: set[str]) -> None:
    """Puts a record's defaults on the base that it shares with the whole, which then has them."""
    fields = record.__annotations__.keys()
    if taken := declared & fields:
        raise TypeError(f"{record.__module__} declares a stored field again: {taken}")
    declared.update(fields)
    for name in fields & vars(record).keys():
        setattr(base, name, getattr(record, name))


def memory_in(whole: State | ModelContext, kind: type[Fields]) -> Fields:
    """The whole itself, with the type of one module's fields."""
    return whole  # type: ignore[return-value]


class ModelContext(ModelContextFields):
    """What is kept for the main model or for one subagent, since each is told facts separately."""

    started: float
    last_seen: float = 0


class State(SessionFields):
    agent: str = ""
    session: str = ""
    folder: str = ""
    repository: str = ""  # of `folder`, kept because a worktree may be deleted later
    tree: str = ""  # the working tree that the session is in now
    zone: str = ""  # the time zone that the agent reports
    inherited: bool = False  # The session had a history before our first event.
    was_learnt: bool = False  # `last_activity` is from a transcript, and not from a hook.
    status: DoingKind = "waiting"  # as far as the last event tells
    started: float | None = None
    last_activity: float | None = None
    last_prompt: float | None = None
    turns: int = 0
    turn: str = ""  # the agent's id for the latest turn
    turn_started: float | None = None  # None between turns
    turn_ended: float | None = None
    process: tuple[int, str] | None = None  # the agent's process id, and its pid namespace
    status_file: str = ""
    terminal: str = ""  # the agent's tmux pane or terminal device
    own_retention: int | None = None  # TIMEAWARE_RETENTION, kept for upkeep; 0 is for ever
    is_keyed: bool = False  # Releases up to 0.3 stored hashes with no key.
    model_contexts: dict[str, ModelContext] = {}

    def model_context(self, name: str, now: float) -> ModelContext:
        if MAIN not in self.model_contexts:
            self.model_contexts = {**self.model_contexts, MAIN: ModelContext(started=now)}
        if name != MAIN:
            subagents = without(self.model_contexts, MAIN)
            subagent = subagents.get(name) or ModelContext(started=now)
            subagents = with_newest(subagents, name, subagent, MOST_SUBAGENTS)
            self.model_contexts = {**subagents, MAIN: self.model_contexts[MAIN]}
        self.model_contexts[name].last_seen = now
        return self.model_contexts[name]

    def forget_idle_subagents(self, now: float) -> None:
        """Loses nothing: a subagent that returns after an hour is owed a full stamp anyway."""
        self.model_contexts = {
            name: model
            for name, model in self.model_contexts.items()
            if name == MAIN or now - model.last_seen < HOUR
        }

    def folder_after(self, event: Event) -> str:
        """The session's folder: where the agent started, though an event's follows each `cd`."""
        if event.folder and (not self.folder or event.kind == "start"):
            return event.folder[:1024]
        return self.folder

    def forget_activity(self) -> None:
        """Prevents a gap over time that we did not watch, when the session may have been busy."""
        self.last_activity = self.last_prompt = None
