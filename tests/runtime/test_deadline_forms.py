"""How a deadline is read."""

import random
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from timeaware.runtime import when
from timeaware.runtime.base.clock import Zone
from timeaware.runtime.base.durations import DAY, HOUR
from timeaware.runtime.when.clock_times import Unclear

from .day import moment

AFTERNOON = moment("2026-12-14T16:00:00-08:00")  # a Monday
HERE = Zone("America/Los_Angeles")
# What each means on that day at 14:10, or a dash where a person would have to ask too.
PHRASINGS = Path(__file__).with_name("deadline_phrasings.tsv").read_text().splitlines()
NOT_YET_UNDERSTOOD = {"30 minuets", "45'", "PT1H30M"}
ZONES = (
    "America/New_York America/Santiago America/St_Johns Europe/London Europe/Paris Asia/Kathmandu "
    "Australia/Lord_Howe Pacific/Auckland Pacific/Kiritimati UTC"
)


def december(day_and_time):
    return moment(f"2026-12-{day_and_time}:00-08:00")


def test_each_phrasing_gives_its_moment_or_a_refusal_and_nine_in_ten_are_understood():
    meant = dict(line.split("\t") for line in PHRASINGS)
    wanted = {
        given: None if at == "-" or given in NOT_YET_UNDERSTOOD else december(at)
        for given, at in meant.items()
    }
    found = {given: when.moment(given, december("14T14:10"), HERE) for given in meant}
    assert found == wanted
    assert len(found) >= 150 and sum(map(bool, found.values())) >= 0.9 * len(found)


@pytest.mark.parametrize("task", ["fix the tests", "and tidy up\n\n  then  stop"])
def test_a_task_after_a_phrasing_never_changes_its_moment(task):
    now, taken = december("14T14:10"), 0
    for given, at in (line.split("\t") for line in PHRASINGS):
        try:
            due, rest = when.at_start(f"{given} {task}", now, HERE)
        except Unclear:
            continue
        assert at != "-" and due == december(at) and rest.endswith(task), given
        taken += 1
    assert taken >= 0.85 * len(PHRASINGS)


@pytest.mark.parametrize(
    ("line", "meant", "task"),
    [
        ("in an hour and a half finish the docs", "14T15:40", "finish the docs"),
        ("5pm tomorrow, run it", "15T17:00", "run it"),
        ("5pm: 3 tests fail", "14T17:00", "3 tests fail"),
        ("30m\n3 tests fail", "14T14:40", "3 tests fail"),
        ("30m - fix it", "14T14:40", "fix it"),
        ("30m max retries must be 3", "14T14:40", "max retries must be 3"),
        ("at 5 a new test", "14T17:00", "a new test"),
        ("5pm the tests must pass", "14T17:00", "the tests must pass"),
        ("9am: sun icon is missing", "15T09:00", "sun icon is missing"),
        ("9am sun: icon is missing", "20T09:00", "icon is missing"),
        ("9am on sun fix the icon", "20T09:00", "fix the icon"),
        ("9am sunday fix the icon", "20T09:00", "fix the icon"),
        ("5pm: SAST scan fails", "14T17:00", "SAST scan fails"),
        ("30m CI is red", "14T14:40", "CI is red"),
        ("5pm start the server", "14T17:00", "start the server"),
        ("5pm fix the time parser", "14T17:00", "fix the time parser"),
        ("5pm Fix this bug: it crashes", "14T17:00", "Fix this bug: it crashes"),
    ],
)
def test_the_time_is_the_longest_that_the_line_starts_with(line, meant, task):
    assert when.at_start(line, december("14T14:10"), HERE) == (december(meant), task)


def test_a_line_that_may_mean_two_things_is_refused():
    goes_on = "5pm next week|5pm or 6pm|9am to 5pm|2 hours before 5pm|30m ago|5pm fridy|30m more"
    zones = "5pm IST go|5pm London|5pm in New York|17:00 (UTC)|5pm Indian time|July 1 5pm EST"
    numbers = "5 tests fail|tomorrow 3 tests must pass|1h 20 tests fail|30m 2 days of logs|17.30h"
    dates = "2026-12-15 09:00-17:00|2026-12-15 09:00-11:00|3/4 9am|Mon Dec 15 9am|Feb 30 9am"
    for line in "|".join([goes_on, zones, numbers, dates]).split("|"):
        with pytest.raises(Unclear):
            print(line, when.at_start(line, december("14T14:10"), HERE))


@pytest.mark.parametrize(
    "line",
    [
        *("5pm SAST fix the tests", "5pm sast fix it", "5pm (NPT) fix it", "5pm, EAT: fix it"),
        *("5pm in Germany fix it", "5pm Germany: fix it", "5pm south african time fix it"),
        *("5pm end of week: ship it", "5pm end of the month ship it", "5pm EOW ship it"),
        *("5pm release day: ship it", "5pm the following monday", "2h starting at noon"),
        *("9am sun icon is missing", "5pm the 2nd test fails", "5pm 3/15 tests fail"),
        *("5pm central config is wrong", "5pm z index is wrong", "at 5 night mode is broken"),
    ],
)
def test_words_that_may_be_the_times_or_the_tasks_get_a_question(line):
    with pytest.raises(Unclear, match="put a colon after"):
        print(when.at_start(line, december("14T14:10"), HERE))


@pytest.mark.parametrize(
    ("given", "hours"),
    [
        ("monday 5pm PT", 1.5),
        ("today 5pm PT", 1.5),
        ("tonight at 9 PT", 5.5),
        ("tomorrow 9am PT", 17.5),
        ("the 14th 5pm America/Los_Angeles", 1.5),
        ("monday 23:45 UTC", 0.25),
        ("monday 5pm", 6 * 24 + 16.5),
    ],
)
def test_a_day_goes_with_the_zone_that_it_was_given_in(given, hours):
    tuesday = moment("2026-12-15T00:30+01:00")
    assert when.moment(given, tuesday, Zone("Europe/Berlin")) == tuesday + hours * HOUR


@pytest.mark.parametrize(
    ("now", "given", "meant"),
    [
        ("14T14:10", "5:30", "14T17:30"),
        ("14T04:00", "5:30", "14T05:30"),
        ("14T23:00", "5:30", None),
        ("14T14:10", "05:30", "15T05:30"),
        ("14T14:10", "2:00", None),
        ("14T20:30", "9:00", "14T21:00"),
        ("14T22:00", "9:00", "15T09:00"),
        ("14T14:10", "tomorrow 9", "15T09:00"),
        ("14T14:10", "tomorrow 6:30", None),
        ("14T12:30", "11:00 UTC", "15T03:00"),
        ("15T00:30", "tonight at 2", "15T02:00"),
    ],
)
def test_with_no_am_or_pm_an_hour_is_in_the_daytime_or_soon(now, given, meant):
    assert when.moment(given, december(now), HERE) == (meant and december(meant))


@pytest.mark.parametrize("name", ZONES.split())
def test_a_clock_time_is_the_next_moment_that_its_zone_shows_it(name):
    chance, rules, year = random.Random(name), ZoneInfo(name), moment("2026-01-01T00:00+00:00")
    days = [year + day * DAY for day in range(365)]
    changes = [day for day in days if Zone(name).offset(day) != Zone(name).offset(day + DAY)]
    for _ in range(60):
        now = chance.choice(changes or days) + chance.randrange(-96, 96) * 900
        quarters = [datetime.fromtimestamp(now + step * 900, rules) for step in range(1, 89)]
        chosen, own = chance.choice(quarters), Zone(chance.choice(ZONES.split()))
        first = next(each for each in quarters if each.time() == chosen.time()).timestamp()
        hour = chosen.hour % 12 or 12
        for given in f"{chosen:%Hh%M}", f"{hour}:{chosen:%M}{'pm' if chosen.hour > 11 else 'am'}":
            dated = f"{chosen:%b %d} {given}"
            assert when.moment(dated, now, Zone(name)) == first, (now, dated)
            assert when.moment(f"{dated} {name}", now, own) == first, (now, dated, own.name)
            assert when.moment(given, now, Zone(name)) == first, (now, given)
        assert when.moment(chosen.isoformat(), now, own) == chosen.timestamp()
        assert when.moment("90 minutes", now, Zone(name)) == now + 1.5 * HOUR


def test_no_mixture_of_words_raises_anything_but_unclear():
    chance, words = random.Random(0), " ".join(PHRASINGS).split() + list(":-+'\n\0\u0665\u00b2")
    for _ in range(3000):
        line = chance.choice(" -:").join(chance.choices(words, k=chance.randint(1, 5)))
        try:
            assert line.rstrip().endswith(when.at_start(line, AFTERNOON, HERE)[1])
        except Unclear:
            assert when.moment(line, AFTERNOON, HERE) is None or "\n" in line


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
    half_said = "tomorrow|tomorrow 2h|today tomorrow 9am"
    for given in [*slips.split("|"), *half_said.split("|"), "9" * 5000 + "d"]:
        assert when.moment(given, AFTERNOON, Zone("UTC")) is None, given


@pytest.mark.parametrize(
    ("zone", "now", "given", "meant"),
    [
        ("America/New_York", "2026-11-01T01:10-04:00", "01:30", "2026-11-01T01:30-04:00"),
        ("America/New_York", "2026-11-01T01:40-04:00", "01:30", "2026-11-01T01:30-05:00"),
        ("America/New_York", "2026-11-01T01:10-05:00", "01:30", "2026-11-01T01:30-05:00"),
        ("America/New_York", "2026-11-01T01:10-05:00", "2026-11-01T01:30", "2026-11-01T06:30Z"),
        ("America/New_York", "2026-11-01T00:10-04:00", "1:30am est", "2026-11-01T01:30-05:00"),
        ("America/New_York", "2026-11-01T00:10-04:00", "1:30am edt", "2026-11-01T01:30-04:00"),
        ("America/New_York", "2026-10-31T22:00-04:00", "tomorrow 9am", "2026-11-01T09:00-05:00"),
        ("America/New_York", "2026-03-08T01:10-05:00", "02:30", "2026-03-08T03:30-04:00"),
        ("America/New_York", "2026-03-08T01:10-05:00", "2h", "2026-03-08T04:10-04:00"),
        ("Europe/Paris", "2026-10-25T02:10+02:00", "02:30", "2026-10-25T02:30+02:00"),
        ("Europe/Paris", "2026-03-29T01:10+01:00", "02:30", "2026-03-29T03:30+02:00"),
    ],
)
def test_both_nights_when_the_clocks_change(zone, now, given, meant):
    assert when.moment(given, moment(now), Zone(zone)) == moment(meant.replace("Z", "+00:00"))
