"""What is worth calling the person for, and the words to call them with."""

from __future__ import annotations

from collections.abc import Iterator

from ..base.durations import brief
from ..base.record import Record
from ..base.table import printable
from ..core import attention, deadlines
from ..core.doing_kinds import ASKING, AT_WORK, Doing
from ..core.state import State
from ..sessions import naming
from ..sessions.session_rows import Row
from ..settings import Settings

LONGEST_MESSAGE = 200
BUSY = (*AT_WORK, "overdue", "background")


class Cause(Record):
    kind: str
    key: str  # One call serves every cause with this key that began before the call.
    began: float
    due: float
    words: str = "{}"  # around what the session is doing


class Alert(Record):
    kind: str
    message: str  # It has no control character, and cannot be taken for an option.
    session: dict[str, object] | None = None  # as in `sessions --json`


TEST = Alert(kind="test", message="timeaware: this is a test alert")


def of(
    name: str,
    state: State,
    current: Doing,
    chosen: Settings,
    for_all: deadlines.Deadline | None,
    now: float,
) -> Iterator[Cause]:
    """The causes in the session of this name, whether or not they are due yet."""
    if chosen.alert_after is None or not chosen.enabled:
        return
    if found := _stop_or_delay(state, current, chosen, now):
        began, words = found
        key = f"{name} {'approval' if current.kind in ASKING else current.kind}"
        due = began + chosen.alert_after
        yield Cause(kind=current.kind, key=key, began=began, due=due, words=words)
    passed = deadlines.passed(deadlines.of(state, for_all, now), now)
    work_began = state.turn_started or state.turn_ended or now
    is_silent_turn = current.kind == "unknown" and state.status in AT_WORK
    is_at_work = current.kind in (*BUSY, *ASKING) or is_silent_turn
    if passed and is_at_work and work_began <= passed.due:
        key = "deadline" if passed.kind == "all" else f"{name} deadline"
        words = "the deadline has passed ({})"
        yield Cause(kind="deadline", key=key, began=passed.due, due=passed.due, words=words)


def alert(cause: Cause, row: Row, short_id: str) -> Alert:
    """`short_id` is empty unless the session needs it to be told from another."""
    who = naming.who(row.agent, row.name, row.folder, short_id)
    terminal = f" ({row.terminal})" if row.terminal else ""
    message = printable(f"{who}{terminal}: {cause.words.format(row.words)}")
    return Alert(kind=cause.kind, message=message[:LONGEST_MESSAGE], session=vars(row))


def _stop_or_delay(
    state: State, current: Doing, chosen: Settings, now: float
) -> tuple[float, str] | None:
    """Since when the session has needed the person, and the words for that."""
    since, worked_for = current.since or now, attention.of(state).worked_for
    if current.kind in ASKING:
        # An answer to one question shows that the person was there to see the others.
        began = max(since, state.last_prompt or 0)
        return began, "{} (or what you approved still runs)" if current.may_be_answered else "{}"
    if current.kind == "overdue" and current.call:
        return now - (current.call.late_by or 0), "{}"
    is_done = current.kind == "waiting" and not attention.is_about_to_go_on(state)
    if is_done and chosen.alert_turn and worked_for >= chosen.alert_turn:
        doubt = " (a job still runs)" if attention.of(state).awaited_jobs else ""
        return since, f"done after {brief(worked_for)}, and {{}}{doubt}"
    return (since, "{}") if current.kind == "error" else None
