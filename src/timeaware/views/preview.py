"""A sample day, played through the real core."""

from timeaware.runtime import calls, settings
from timeaware.runtime.base.clock import Zone
from timeaware.runtime.base.durations import DAY, MINUTE
from timeaware.runtime.core import step
from timeaware.runtime.core.event import Event
from timeaware.runtime.core.note import LABEL
from timeaware.runtime.core.state import State
from timeaware.terminal import count, paint, wrap

ZONE = "America/Los_Angeles"
START = 1797317400  # Monday 2026-12-14 22:50 there
SUMMARIES = {
    "balanced": "the time, gaps, and slow or repeated calls",
    "glance": "stamps alone: each hour, and after 5 minutes",
    "sparse": "a full stamp every 10 minutes, and gaps",
    "gaps": "never the clock, only a hint after a long pause",
    "every-turn": "a stamp on every prompt",
    "detailed": "balanced, with turn number and session length",
}


def play(preset: str) -> list[tuple[str, str]]:
    """Each note, with what happened."""
    chosen = settings.resolve([("preview", "", {"preset": preset})])
    state, zone = State(folder="/project"), Zone(ZONE)
    notes = [(what, step.step(event, state, chosen, zone)) for what, event in _day()]
    return [(what, note) for what, note in notes if note]


def sample(preset: str) -> str:
    return play(preset)[-1][1].removeprefix(f"{LABEL} ")


def as_text(preset: str) -> str:
    notes = play(preset)
    cost = f"{count(len(notes), 'note')}, {count(sum(len(note) for _, note in notes), 'character')}"
    lines = [f"{paint(preset, 'bold')}: {SUMMARIES[preset]}", f"  {cost}"]
    return "\n".join(lines + [wrap(note, f"  {what:22}") for what, note in notes])


def _day() -> list[tuple[str, Event]]:
    def event(at: float, kind: str, **fields: object) -> Event:
        known = {
            "agent": "preview",
            "session": "sample",
            "can_speak": True,
            "human": kind == "prompt",
        }
        return Event(kind=kind, time=START + at, **known, **fields)

    def call(at: float, command: str, seconds: float, exit_code: int = 0) -> Event:
        described = calls.describe(
            "Bash", {"command": command}, duration_ms=seconds * 1000, exit_code=exit_code
        )
        return event(at, "call", call=described)

    return [
        ("first prompt", event(0, "prompt")),
        ("a test fails", call(10, "pytest", 4, exit_code=1)),
        ("it fails again", call(22, "pytest", 4, exit_code=1)),
        ("prompt, 2m in", event(2 * MINUTE, "prompt")),
        ("prompt, 5m in", event(5 * MINUTE, "prompt")),
        ("a 25m build", call(30 * MINUTE, "make web", 25 * MINUTE)),
        ("another", call(55 * MINUTE, "make api", 25 * MINUTE)),
        ("one past midnight", call(80 * MINUTE, "make docs", 25 * MINUTE)),
        ("the turn ends", event(80 * MINUTE, "turn_end")),
        ("resumed after 3 days", event(80 * MINUTE + 3 * DAY, "prompt")),
    ]
