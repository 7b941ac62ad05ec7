"""What must hold over any sequence of events."""

import random
import re
from pathlib import Path

import pytest

from timeaware.runtime.base.durations import DAY, HOUR
from timeaware.runtime.calls import job_end
from timeaware.runtime.settings.keys import PRESETS
from timeaware.runtime.store.formats import state as state_format

from .day import Day

KINDS = (
    "prompt",
    "turn_end",
    "start",
    "compaction",
    "wait",
    "wait_end",
    "session_end",
    *["call"] * 5,
)
STEPS = (0, 1, 20, 299, 301, 900, 2 * HOUR, 3 * DAY, -HOUR)


def stored(state):
    state_format.write("state.json", state)
    return Path("state.json").read_text()


def random_events(seed, count):
    chance = random.Random(seed)
    for _ in range(count):
        kind = chance.choice(KINDS)
        fields = {"after": chance.choice(STEPS), "can_speak": chance.random() < 0.8}
        fields["subagent"] = chance.choice(["", "", f"agent{chance.randrange(60)}"])
        if kind == "call":
            fields["command"] = f"tool secret{chance.randrange(chance.choice([3, 1000]))}"
            fields.update(took=chance.choice([0, 15, 400]), error=chance.choice([None, "secret"]))
            fields["job"] = f"job{chance.randrange(40)}"
            fields["cut_short"] = chance.choice([None, None, "running", "timed-out"])
        if chance.random() < 0.1:
            kind, fields = "job_end", {"call": job_end(f"job{chance.randrange(40)}", exit_code=0)}
            fields["can_speak"] = False
        yield kind, fields


def play(day, kind, fields):
    return getattr(day, kind)(**fields) if kind in ("prompt", "call") else day.event(kind, **fields)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("seed", range(3))
def test_notes_are_true_plain_and_only_where_they_can_be_delivered(preset, seed):
    day = Day(preset=preset, deadline="2h")
    for kind, fields in random_events(seed, 400):
        note = play(day, kind, fields)
        assert note == "" or (fields["can_speak"] and kind in ("prompt", "call", "compaction"))
        assert (
            note.isascii()
            and note.isprintable()
            and not re.search(r"[<>]|secret|(?<!\w)-\d+[smhd]", note)
        )
        if told := re.match(r"(?:\w+day \S+ |\S+T)?(\d\d:\d\d)", note):
            assert preset != "gaps"
            assert told[1] == day.zone.short(day.now)


@pytest.mark.parametrize("seed", range(3))
def test_saving_the_state_between_events_changes_nothing(seed):
    kept, saved = Day(), Day()
    for kind, fields in random_events(seed, 300):
        assert play(kept, kind, fields) == play(saved, kind, fields)
        stored(saved.state)
        saved.state = state_format.read("state.json")


def test_the_state_stays_bounded_and_holds_no_arguments():
    day = Day()
    for kind, fields in random_events(0, 20_000):
        play(day, kind, fields)
    saved = stored(day.state)
    assert len(saved) < 50_000
    assert "secret" not in saved
