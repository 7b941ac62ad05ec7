"""A ledger's rows as things that took place, each with a start and an end."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from timeaware.runtime import calls
from timeaware.runtime.base import clock, durations
from timeaware.runtime.base.table import printable
from timeaware.runtime.commands.ledger import precise, result

if TYPE_CHECKING:
    from timeaware.runtime.store.formats.ledger_rows import Row

Kind = Literal["prompt", "call", "wait", "note", "gap", "turn_end", "session_end", "compaction"]
SIGNALS = 128  # An exit code above this means that a signal ended the command.
SLACK = 2  # seconds allowed between a wait's end and its call's start
ENDINGS = {"interrupted": "the turn was interrupted", "error": "the turn ended with an error"}


@dataclass(eq=False)
class Entry:
    kind: Kind
    start: float
    end: float
    text: str
    failed: bool = False
    outcome: str = ""
    repeats: bool = False  # The call failed in the same way as just before.
    human: bool = False
    joins_turn: bool = False
    subagent: bool = False
    delegates: bool = False
    is_exact: bool = True  # False for a wait that may include the call's own time.
    is_question: bool = False
    background_at: float | None = None  # when a call went on without holding up the turn
    was_stopped: bool = False  # A background job was stopped, killed or timed out.
    name: str = ""  # a call's task or else its tool; for a wait, that of the call asked about
    task: str | None = None
    part: str | None = None  # the form of the task, if only a part ran
    repository: str | None = None  # where the call ran, if outside its session's repository
    came_to_an_end: bool = False
    counts: bool = False  # The call's length is a fair sample of its task's.
    seconds: float | None = None  # a finished call's own time


def of(rows: Iterable["Row"], *, with_text: bool = False) -> list[Entry]:
    """The rows as entries, in order. Wording each call takes time, and only a timeline needs it."""
    made = (_entry(row, with_text) for row in rows)
    found = sorted(filter(None, made), key=lambda entry: entry.start)
    _name_waits(found)
    return found


def _name_waits(session: list[Entry]) -> None:
    """Matches each wait to the call that began at its end, or to the question around it."""
    made = [entry for entry in session if entry.kind == "call"]
    starts = [call.start for call in made]
    for wait in (entry for entry in session if entry.kind == "wait"):
        first, last = (bisect_left(starts, at) for at in (wait.start - SLACK, wait.end + SLACK))
        for call in made[first:last]:
            is_its_own = abs(call.start - wait.end) <= SLACK or call.is_question
            if is_its_own and call.subagent == wait.subagent:
                wait.name, wait.is_question = call.name, call.is_question
                break


def _entry(row: "Row", with_text: bool) -> Entry | None:
    if row["kind"] == "call":
        entry = _call(row)
    elif row["kind"] == "wait":
        entry = _wait(row)
    elif moment := _moment(row):
        entry = moment
    else:
        return None
    entry.subagent = bool(row.get("subagent"))
    if with_text:
        text = _call_text(row) if row["kind"] == "call" else entry.text
        entry.text = printable(f"subagent: {text}" if entry.subagent else text)
    return entry


def _call_text(row: "Row") -> str:
    name = " ".join(filter(None, (row.get("tool"), row.get("task"))))
    where = "in the background" if row.get("background_at") else None
    return ", ".join(filter(None, (name, precise(row.get("duration_ms")), result(row), where)))


def _call(row: "Row") -> Entry:
    start, end = clock.from_utc(row["started_at"]), clock.from_utc(row["finished_at"])
    milliseconds, background_at = row.get("duration_ms"), row.get("background_at")
    entry = Entry("call", start, max(start, end), "", outcome=row["outcome"])
    entry.failed = row["outcome"] in ("failed", "timed-out")
    tool = row.get("tool") or ""
    entry.name, entry.repeats = row.get("task") or tool, row.get("repeats") is True
    entry.is_question = calls.asks_person(tool)
    entry.delegates = tool.lower() in calls.DELEGATES
    entry.task, entry.part = row.get("task"), row.get("part")
    entry.repository, entry.counts = row.get("repository"), row["counts"]
    entry.came_to_an_end = row["outcome"] in ("ok", "failed", "unknown")
    if milliseconds is not None and row["outcome"] != "running":
        entry.seconds = milliseconds / 1000
    if background_at:
        entry.background_at = clock.from_utc(background_at)
        # A job that had to be stopped was most likely a server, which nobody waits for.
        was_killed = (row.get("exit_code") or 0) > SIGNALS
        entry.was_stopped = was_killed or row["outcome"] in ("interrupted", "timed-out")
        if milliseconds is None or entry.was_stopped or not entry.came_to_an_end:
            entry.end, entry.came_to_an_end = max(start, entry.background_at), False
            entry.seconds, entry.counts = entry.end - start, False
    return entry


def _wait(row: "Row") -> Entry:
    start, end = clock.from_utc(row["started_at"]), clock.from_utc(row["at"])
    is_exact = row.get("exact") is not False
    length = f"{'' if is_exact else 'up to '}{durations.brief(end - start)}"
    text = f"{length} for your approval or answer"
    return Entry("wait", start, max(start, end), text, is_exact=is_exact)


def _moment(row: "Row") -> Entry | None:
    at = clock.from_utc(row["at"])
    match row["kind"]:
        case "prompt":
            human = row.get("human") is True and not row.get("subagent")
            text = "from you" if human else "not from a person"
            return Entry(
                "prompt", at, at, text, human=human, joins_turn=row.get("joins_turn") is True
            )
        case "note":
            return Entry("note", at, at, row["text"])
        case "turn_end":
            return Entry("turn_end", at, at, ENDINGS.get(row.get("ending", ""), "the turn ended"))
        case "session_end":
            return Entry("session_end", at, at, "the session ended")
        case "compaction":
            return Entry("compaction", at, at, "the history was summarised")
    return None
