"""How a deadline is read and told."""

import pytest

from timeaware.runtime.base import when
from timeaware.runtime.base.clock import Zone
from timeaware.runtime.base.durations import DAY, HOUR, MINUTE
from timeaware.runtime.core.facts import deadline

from .day import Day, begun, moment

AFTERNOON = moment("2026-12-14T16:00:00-08:00")  # a Monday
NO_STAMPS = {"interval": "off", "hourly": False, "unattended": "off"}


@pytest.mark.parametrize(
    ("spellings", "meant"),
    [
        ("17:00|17h00|5pm|5 PM|5 p.m.|at 5pm|by 17:00|today 17:00|17:00:00|'17:00'", "14T17:00"),
        ("1h|60 min|in an hour|In 1 Hour| in\xa01h |monday 5pm|2026-12-14t17:00", "14T17:00"),
        ("in 1h30|1h30m|1.5h|5:30pm|5.30 pm|2026-12-15T01:30:00Z", "14T17:30"),
        ("tomorrow 9am|9am tomorrow|Tomorrow, at 9:00|09h00|tue 9am|17h", "15T09:00"),
        ("2026-12-15 9am|2026-12-15 09:00|2026-12-15T09:00-08:00|on Tuesday at 9 am", "15T09:00"),
        ("midnight|12am|0:00|today midnight", "15T00:00"),
        ("noon|12pm|tomorrow noon", "15T12:00"),
        ("monday 9am", "21T09:00"),
    ],
)
def test_the_ways_to_give_a_deadline(spellings, meant):
    for given in spellings.split("|"):
        found = when.moment(given, AFTERNOON, Zone("America/Los_Angeles"))
        assert found == moment(f"2026-12-{meant}:00-08:00"), given


def test_anything_else_is_no_deadline():
    slips = "|soon|25:00|13pm|17:60|45|1h30|-5m|in 5pm|2026-02-30 9am|2026-12-15"
    half_said = "tomorrow|tomorrow 9|tomorrow 2h|today tomorrow 9am"
    for given in [*slips.split("|"), *half_said.split("|"), "9" * 5000 + "d"]:
        assert when.moment(given, AFTERNOON, Zone("UTC")) is None, given


@pytest.mark.parametrize(
    ("zone", "now", "given", "meant"),
    [
        ("America/New_York", "2026-11-01T01:10-04:00", "01:30", "2026-11-01T01:30-04:00"),
        ("America/New_York", "2026-11-01T01:40-04:00", "01:30", "2026-11-01T01:30-05:00"),
        ("America/New_York", "2026-11-01T01:10-05:00", "01:30", "2026-11-01T01:30-05:00"),
        ("America/New_York", "2026-11-01T01:10-05:00", "2026-11-01T01:30", "2026-11-01T06:30Z"),
        ("America/New_York", "2026-10-31T22:00-04:00", "tomorrow 9am", "2026-11-01T09:00-05:00"),
        ("America/New_York", "2026-03-08T01:10-05:00", "02:30", "2026-03-08T03:30-04:00"),
        ("America/New_York", "2026-03-08T01:10-05:00", "2h", "2026-03-08T04:10-04:00"),
        ("Europe/Paris", "2026-10-25T02:10+02:00", "02:30", "2026-10-25T02:30+02:00"),
        ("Europe/Paris", "2026-03-29T01:10+01:00", "02:30", "2026-03-29T03:30+02:00"),
    ],
)
def test_both_nights_when_the_clocks_change(zone, now, given, meant):
    assert when.moment(given, moment(now), Zone(zone)) == moment(meant.replace("Z", "+00:00"))


def test_it_is_counted_down_and_its_end_is_told_once():
    day = Day(AFTERNOON, deadline="10m", **NO_STAMPS)
    assert day.prompt().endswith("has the rules. 10m left until the deadline of 16:10.")
    told = {minute: note for minute in range(1, 13) if (note := day.call(MINUTE))}
    assert told == {
        5: "5m left until the deadline of 16:10.",
        8: "2m left until the deadline of 16:10.",
        9: "1m left until the deadline of 16:10.",
        10: "Monday 2026-12-14 16:10 -08:00. The deadline of 16:10 passed 0s ago.",
    }


def test_time_left_also_rides_on_stamps():
    day = begun(AFTERNOON, deadline="50m")
    assert day.prompt(MINUTE) == ""
    assert day.prompt(10 * MINUTE) == "16:11. 39m left until the deadline of 16:50."


def test_an_event_without_the_variable_changes_nothing():
    day = begun(AFTERNOON, deadline="40m", **NO_STAMPS)
    assert day.call(MINUTE, deadline="") == day.call(MINUTE) == ""
    day.event("start", MINUTE, deadline="")
    assert day.prompt(17 * MINUTE, deadline="") == "20m left until the deadline of 16:40."


def test_a_deadline_given_again_days_later_is_a_new_one():
    day = begun(AFTERNOON, deadline="45m")
    day.event("start", 10 * MINUTE)
    assert "34m left" in day.prompt(MINUTE)
    day.event("start", 2 * DAY)
    assert "45m left" in day.prompt()


def test_a_command_outranks_the_variable_until_that_changes():
    day = begun(AFTERNOON, deadline="45m", **NO_STAMPS)
    deadline.set_by_command(day.state, AFTERNOON + HOUR, day.now, "45m")
    assert day.call() == "1h left until the deadline of 17:00."
    deadline.set_by_command(day.state, None, day.now, "45m")
    assert [day.call(), day.call()] == ["The deadline of 17:00 is off.", ""]
    assert day.call(deadline="2h") == "2h left until the deadline of 18:00."
    assert day.call(deadline="soon") == ""


def test_it_is_told_again_after_a_compaction_also_with_no_stamps():
    day = begun(AFTERNOON, deadline="45m", stamp="none")
    day.event("compaction", MINUTE)
    assert "44m left until the deadline" in day.prompt()
