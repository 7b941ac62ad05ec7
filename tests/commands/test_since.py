"""`--since` takes a length or a day, in every command that has it."""

import json
from datetime import datetime

import pytest

from tests.support import week
from tests.support.sandbox import MONDAY, ZONE
from timeaware.runtime.base.durations import DAY, MINUTE
from timeaware.runtime.when import since


@pytest.fixture(autouse=True)
def on_monday_night(box, monkeypatch):
    monkeypatch.setenv("TIMEAWARE_TIMEZONE", ZONE)
    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY))


@pytest.mark.parametrize(
    ("given", "start"),
    [
        ("90m", "2026-12-14T21:20-08:00"),
        ("2 days ago", "2026-12-12T22:50-08:00"),
        ("today", "2026-12-14T00:00-08:00"),  # In UTC it is Tuesday already.
        (" Yesterday", "2026-12-13T00:00-08:00"),
        ("monday", "2026-12-14T00:00-08:00"),
        ("last Monday", "2026-12-07T00:00-08:00"),
        ("tue", "2026-12-08T00:00-08:00"),
        ("2026-12-01", "2026-12-01T00:00-08:00"),
        ("2026-11-01", "2026-11-01T00:00-07:00"),  # The clocks went back that night.
        ("Dec 14", "2026-12-14T00:00-08:00"),
        ("28 December", "2025-12-28T00:00-08:00"),
        ("30th", "2026-11-30T00:00-08:00"),
    ],
)
def test_a_day_starts_at_the_persons_midnight(box, given, start):
    assert since.start(given, str(box.install)) == datetime.fromisoformat(start).timestamp()


@pytest.mark.parametrize("command", ["report", "timeline", "ledger", "sessions", "learn"])
@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ("7", "needs a unit"),
        ("2026-12-15", "is in the future"),
        ("2026-02-30", "is a date that does not exist"),
        ("3/4", "could have the day or the month first"),
        ("tomorrow", "is no length of time or day"),
        ("", "is no length of time or day"),
    ],
)
def test_what_is_unclear_is_refused_with_examples(box, command, given, problem):
    said = box.timeaware(command, "--since", given, code=2).said
    assert f"--since {given!r} {problem}" in said and "today, yesterday, monday" in said


def test_every_command_keeps_to_the_day(box):
    for name, start in ("old", MONDAY - DAY), ("new", MONDAY - 30 * MINUTE):
        session = week.Recorder(box.state, name, box.project, start)
        session.event("prompt")
        session.call(f"make {name}", MINUTE)
        session.save()
    for day, count in ("today", 1), ("yesterday", 2):
        assert box.timeaware("ledger", "--project", "--count", "--since", day).out == f"{count}\n"
        assert len(box.timeaware("sessions", "--json", "--since", day).json["sessions"]) == count
        assert len(box.timeaware("report", "--json", "--since", day).json["days"]) == count
    box.timeaware("timeline", "--session", "old", "--since", "today", code=1)
    assert "make old" in box.timeaware("timeline", "--session", "old", "--since", "sunday").out
    listed = box.hook("ledger", "--project", "--json", "--since", "today").out
    assert json.loads(listed)["task"] == "make new"
