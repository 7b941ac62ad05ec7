"""How long the agent has worked with no word from the person, told at each doubling."""

from __future__ import annotations

from ...base.durations import brief
from ..context import Context
from ..event import MAIN
from ..note import Note
from ..state import ModelContextFields, memory_in

NEARLY_ALL = 0.9


class ModelMemory(ModelContextFields):
    told_unattended: float = 0  # when the model was last told


def tell(context: Context, note: Note) -> None:
    last_prompt, settings = context.state.last_prompt, context.settings
    if context.clock_went_back:
        for model in context.state.model_contexts.values():
            memory_in(model, ModelMemory).told_unattended -= context.clock_went_back
    if context.event.kind != "call" or last_prompt is None or not note.is_heard:
        return
    memory = memory_in(context.model, ModelMemory)
    # A subagent is not told of time that had passed before it began.
    begun = min(context.model.started, context.now) if context.event.subagent != MAIN else 0
    away = context.now - last_prompt
    already_told = max(memory.told_unattended, begun) - last_prompt
    # A subagent has no user to check with.
    check_in = settings.check_in if context.event.subagent == MAIN else None
    should_check_in = check_in is not None and away >= check_in
    is_first_check_in = check_in is not None and already_told < check_in <= away
    if is_first_check_in or _has_doubled(away, already_told, settings.unattended):
        memory.told_unattended = context.now
        if note.told_length >= NEARLY_ALL * away and not should_check_in:
            return  # The call's own length has just said as much.
        advice = "; sum up and check in with the user" if should_check_in else ""
        note.add(f"No user input for {brief(away)}{advice}")


def _has_doubled(away: float, already_told: float, threshold: int | None) -> bool:
    return threshold is not None and away >= max(threshold, 2 * already_told)
