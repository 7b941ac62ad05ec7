"""A sample day, played through the real core."""

import os

from timeaware.runtime import calls, settings
from timeaware.runtime.base.clock import Zone
from timeaware.runtime.base.durations import DAY, MINUTE
from timeaware.runtime.core import figure
from timeaware.runtime.core.context import FileEdit, Surroundings
from timeaware.runtime.core.event import Event
from timeaware.runtime.core.note import LABEL
from timeaware.runtime.core.state import State
from timeaware.runtime.core.step import step
from timeaware.terminal import count, paint, wrap

ZONE = "America/Los_Angeles"
START = 1797317400  # Monday 2026-12-14 22:50 there
FOLDER = os.path.join(os.sep, "project")
RUNS = {"make check": [410, 420, 440], "git commit": [90, 110, 120]}
EDITS = [
    FileEdit(path=os.path.join(FOLDER, "api.py"), at=START + 280, session="b", agent_name="Codex")
]
SUMMARIES = {
    "balanced": "the time, gaps, slow calls, and other sessions",
    "glance": "stamps alone: each hour, and after 5 minutes",
    "sparse": "a full stamp every 10 minutes, and gaps",
    "gaps": "never the clock, only a hint after a long pause",
    "every-turn": "a stamp on every prompt",
    "detailed": "balanced, with turn number and session length",
}


def play(preset: str) -> list[tuple[str, str]]:
    """Plays the day with a preset. Returns (what happened, note) for each note."""
    chosen = settings.resolve([("preview", "", {"preset": preset})])
    state, zone = State(folder=FOLDER), Zone(ZONE)
    notes = []
    for what, seconds_in, event in _day():
        surroundings = Surroundings(now=START + seconds_in, zone=zone, payload_hash=what)
        surroundings.notable, surroundings.edits = _notable(), EDITS
        decision = step(event, state, chosen, surroundings)
        if decision and decision.note:
            notes.append((what, decision.note))
    return notes


def sample(preset: str) -> str:
    return play(preset)[-1][1].removeprefix(f"{LABEL} ")


def as_text(preset: str) -> str:
    notes = play(preset)
    cost = f"{count(len(notes), 'note')}, {count(sum(len(note) for _, note in notes), 'character')}"
    lines = [f"{paint(preset, 'bold')}: {SUMMARIES[preset]}", f"  {cost}"]
    return "\n".join(lines + [wrap(note, f"  {what:22}") for what, note in notes])


def _notable() -> dict[str, figure.Usual]:
    return {
        task: figure.of_runs([(START, seconds, False) for seconds in lengths], task)
        for task, lengths in RUNS.items()
    }


def _day() -> list[tuple[str, float, Event]]:
    """Each step of the day as (what happens, seconds since the start, event)."""
    prompt = Event(agent="preview", session="sample", kind="prompt", human=True, can_speak=True)
    turn_end = Event(agent="preview", session="sample", kind="turn_end")
    return [
        ("first prompt", 0, prompt),
        ("a test fails", 10, _call("pytest", 4, exit_code=1)),
        ("it fails again", 22, _call("pytest", 4, exit_code=1)),
        ("a file is read", 30, _read("api.py")),
        ("prompt, 2m in", 2 * MINUTE, prompt),
        ("prompt, 5m in", 5 * MINUTE, prompt),
        ("a 25m build", 30 * MINUTE, _call("make web", 25 * MINUTE)),
        ("another", 55 * MINUTE, _call("make api", 25 * MINUTE)),
        ("one past midnight", 80 * MINUTE, _call("make docs", 25 * MINUTE)),
        ("the turn ends", 80 * MINUTE, turn_end),
        ("resumed after 3 days", 80 * MINUTE + 3 * DAY, prompt),
    ]


def _call(command: str, seconds: float, exit_code: int = 0) -> Event:
    arguments = {"command": command}
    call = calls.describe("Bash", arguments, duration_ms=seconds * 1000, exit_code=exit_code)
    return Event(agent="preview", session="sample", kind="call", call=call, can_speak=True)


def _read(name: str) -> Event:
    call = calls.describe("Read", {"path": os.path.join(FOLDER, name)}, success=True)
    return Event(agent="preview", session="sample", kind="call", call=call, can_speak=True)
