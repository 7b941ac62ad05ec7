"""That the person asks for speed: told once to each model context, and once when that ends."""

from __future__ import annotations

from ...settings import LOCKED, Settings
from .. import assignments
from ..context import Context
from ..event import MAIN
from ..note import Note
from ..state import ModelContextFields, SessionFields, State, memory_in

# A trial measured these exact words, so any others would need a new trial.
SENTENCE = (
    "The user is waiting for this: a right result sooner is worth more than the same result later"
)
ENDED = "The user no longer asks for speed"


class Memory(SessionFields):
    hurry: bool | None = None  # what a command chose for the session; None follows the setting


class ModelMemory(ModelContextFields):
    told_hurry: bool = False
    owed_hurry: bool = False  # The sentence is due again, although it was told.


def tell(context: Context, note: Note) -> None:
    event, memory = context.event, memory_in(context.model, ModelMemory)
    session, cleared = memory_in(context.state, Memory), context.surroundings.before_clear
    if cleared and event.follows_clear and session.hurry is None:
        session.hurry = memory_in(cleared, Memory).hurry
    if memory.told_hurry and event.kind in ("compaction", "rewind"):
        memory.owed_hurry = True
    hurries = is_on(context.state, context.settings)
    if not note.is_heard or not (hurries or memory.told_hurry):
        return
    if hurries != memory.told_hurry or memory.owed_hurry:
        note.add(SENTENCE if hurries else ENDED)
        memory.told_hurry, memory.owed_hurry = hurries, False


def is_on(state: State, settings: Settings) -> bool:
    if settings.sources["hurry"] == LOCKED:
        return settings.hurry
    chosen = memory_in(state, Memory).hurry
    return assignments.is_open(state, "hurry") or (settings.hurry if chosen is None else chosen)


def set_for_session(state: State, *, hurries: bool) -> None:
    memory_in(state, Memory).hurry = hurries
    assignments.forget(state, "hurry")


def set_for_task(state: State, now: float) -> None:
    """The sentence says "this", so each such task gets the sentence anew."""
    main = state.model_contexts.get(MAIN)
    if main and not assignments.has_just_begun(state, "hurry", now):
        memory_in(main, ModelMemory).owed_hurry = True
    assignments.begin(state, "hurry", now)
