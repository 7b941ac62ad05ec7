"""A ledger as a sequence of entries, and an account of where the time went."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from timeaware.runtime import calls
from timeaware.runtime.base import clock, durations
from timeaware.runtime.commands.ledger import outcome, precise
from timeaware.runtime.commands.table import printable

if TYPE_CHECKING:
    from timeaware.runtime.store.ledger import Row

Span = tuple[float, float]
DEFAULT_GAP = 30 * durations.MINUTE


@dataclass
class Entry:
    kind: str  # prompt, call, note, gap, turn_end or compaction
    start: float
    end: float
    text: str
    failed: bool = False
    human: bool = False
    subagent: bool = False
    is_question: bool = False


@dataclass
class Timeline:
    title: str = ""
    entries: list[Entry] = field(default_factory=list)
    tools: list[Span] = field(default_factory=list)
    waiting: list[Span] = field(default_factory=list)

    @property
    def start(self) -> float:
        return self.entries[0].start

    @property
    def end(self) -> float:
        return max(entry.end for entry in self.entries)

    def shares(self) -> dict[str, float]:
        """Parallel calls count once, so the three add up to the whole."""
        tools = _length(self.tools)
        waiting = _length(self.tools + self.waiting) - tools
        return {
            "tools": tools,
            "waiting for you": waiting,
            "the rest": max(0, self.end - self.start - tools - waiting),
        }

    def counts(self) -> dict[str, int]:
        kinds = [entry.kind for entry in self.entries]
        failures = sum(entry.failed for entry in self.entries)
        return {
            "prompt": kinds.count("prompt"),
            "call": kinds.count("call"),
            "failure": failures,
            "note": kinds.count("note"),
        }


def build(rows: Iterable["Row"], earliest: float, gap: float | None) -> Timeline:
    timeline, found = Timeline(), []
    for row in rows:
        timeline.title = printable(f"{row.get('agent')} session {row.get('session')}")
        if (entry := _entry(row)) and entry.end >= earliest:
            found.append(entry)
    found.sort(key=lambda entry: entry.start)
    busy_until = found[0].start if found else 0
    waiting_since: float | None = None
    for entry in found:
        if entry.start - busy_until >= (gap or DEFAULT_GAP):
            text = f"{durations.brief(entry.start - busy_until)} with no activity"
            timeline.entries.append(Entry("gap", busy_until, entry.start, text))
        if entry.human:
            # Where no turn's end was reported, the wait began with the last thing that happened.
            timeline.waiting.append(
                (busy_until if waiting_since is None else waiting_since, entry.start)
            )
        if entry.kind in ("prompt", "call", "turn_end") and not entry.subagent:
            waiting_since = entry.end if entry.kind == "turn_end" else None
        if entry.kind == "call":
            (timeline.waiting if entry.is_question else timeline.tools).append(
                (entry.start, entry.end)
            )
        timeline.entries.append(entry)
        busy_until = max(busy_until, entry.end)
    return timeline


def _entry(row: "Row") -> Entry | None:
    kind, subagent = row.get("kind"), bool(row.get("subagent"))
    end = clock.from_utc(row["finished_at"] if kind == "call" else row["at"])
    start = clock.from_utc(row["started_at"]) if kind == "call" else end
    human = kind == "prompt" and row.get("human") is True and not subagent
    if kind == "call":
        name = " ".join(str(part) for part in (row.get("tool"), row.get("label")) if part)
        text = ", ".join(filter(None, (name, precise(row.get("duration_ms")), outcome(row))))
    else:
        texts = {
            "prompt": "from you" if human else "not from a person",
            "note": str(row.get("text")),
            "turn_end": "the turn ended",
            "compaction": "the history was summarised",
        }
        if kind not in texts:
            return None
        text = texts[kind]
    text = printable(f"subagent: {text}" if subagent else text)
    is_question = str(row.get("tool")).lower() in calls.QUESTIONS.split()
    return Entry(
        str(kind), start, end, text, row.get("success") is False, human, subagent, is_question
    )


def _length(spans: list[Span]) -> float:
    total, covered = 0.0, 0.0
    for start, end in sorted(spans):
        total += max(0, end - max(start, covered))
        covered = max(covered, end)
    return total
