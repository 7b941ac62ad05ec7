"""How a deadline is told."""

from timeaware.runtime.base.durations import DAY, HOUR, MINUTE
from timeaware.runtime.core import deadlines, usual_time
from timeaware.runtime.core.deadlines import Deadline

from .day import Day, begun, moment

AFTERNOON = moment("2026-12-14T16:00:00-08:00")  # a Monday
NO_STAMPS = {"interval": "off", "hourly": False, "unattended": "off"}


def test_it_is_counted_down_and_its_end_is_told_once():
    day = Day(AFTERNOON, deadline="10m", **NO_STAMPS)
    assert day.prompt().endswith("-08:00. 10m left until 16:10.")
    told = {minute: note for minute in range(1, 13) if (note := day.call(MINUTE))}
    assert told == {
        **{minute: f"{10 - minute}m left." for minute in range(1, 10)},
        10: "16:10. The deadline of 16:10 passed 0s ago.",
    }


def test_a_countdown_never_repeats_the_note_before_it():
    day = begun(AFTERNOON, deadline="10m")
    told = [note for _ in range(39) if (note := day.call(15, took=15))]
    assert len(told) == len(set(told)) and told[:3] == ["5m left.", "4m left.", "3m left."]
    assert told[-1] == "15s left."


def test_time_left_also_rides_on_stamps():
    day = begun(AFTERNOON, deadline="50m")
    assert day.prompt(MINUTE) == ""
    assert day.prompt(10 * MINUTE) == "16:11. 39m left until 16:50."


def test_an_event_without_the_variable_changes_nothing():
    day = begun(AFTERNOON, deadline="40m", **NO_STAMPS)
    assert day.call(MINUTE, deadline="") == day.call(MINUTE) == ""
    day.event("start", MINUTE, deadline="")
    assert day.prompt(17 * MINUTE, deadline="") == "20m left until 16:40."


def test_a_deadline_given_again_days_later_is_a_new_one():
    day = begun(AFTERNOON, deadline="45m")
    day.event("start", 10 * MINUTE)
    assert "34m left" in day.prompt(MINUTE)
    day.event("start", 2 * DAY)
    assert "45m left" in day.prompt()


def test_a_command_outranks_the_variable_until_that_changes():
    day = begun(AFTERNOON, deadline="45m", **NO_STAMPS)
    deadlines.set_by_command(day.state, AFTERNOON + HOUR, day.now, "45m")
    assert day.call() == "1h left until 17:00."
    deadlines.set_by_command(day.state, None, day.now, "45m")
    assert [day.call(), day.call()] == ["The deadline of 17:00 is off.", ""]
    assert day.call(deadline="2h") == "2h left until 18:00."
    assert day.call(deadline="soon") == ""


def test_it_is_told_again_after_a_compaction_also_with_no_stamps():
    day = begun(AFTERNOON, deadline="45m", stamp="none")
    day.event("compaction", MINUTE)
    assert "44m left until 16:45" in day.prompt()


def took(task, *minutes):
    return {task: usual_time.of(task, {"": [(AFTERNOON, n * MINUTE, False) for n in minutes]})}


def test_a_result_gives_the_time_left_if_it_took_a_share_of_it():
    day = begun(AFTERNOON, deadline="1h", slow_call="off", **NO_STAMPS)
    assert day.call(MINUTE, took=MINUTE) == ""
    assert day.call(4 * MINUTE, took=4 * MINUTE) == "55m left."
    assert day.call(3 * MINUTE, took=1) == "52m left.", "the model's own time counts"
    told = [note for _ in range(52 * 2 - 1) if (note := day.call(30))]
    assert told[:2] == ["30m left.", "15m left."] and len(told) < 25
    assert begun(AFTERNOON, slow_call="off", **NO_STAMPS).call(4 * MINUTE, took=4 * MINUTE) == ""


def test_each_task_is_told_once_as_it_stops_fitting():
    known = took("make check", 14, 14) | took("pytest", 6, 6) | took("make build", 3)
    usual = {"usual_before_deadline": known | took("say <anything>", 20, 20)}
    day = Day(AFTERNOON, deadline="12m", **NO_STAMPS)
    assert day.prompt(**usual).endswith(" 12m left until 16:12. make check usually takes 14m.")
    told = [day.call(MINUTE, **usual) for _ in range(11)]
    assert [note for note in told if "until" in note] == [
        "5m left until 16:12. pytest usually takes 6m.",
        "2m left until 16:12. make build last took 3m.",
    ]
    assert day.call(deadline="10m", **usual).endswith("16:21. make check usually takes 14m.")
    assert day.call(subagent="a", deadline="10m", **usual).endswith("usually takes 14m.")
    day.event("compaction", deadline="10m")
    assert day.call(deadline="10m", **usual).endswith("make check usually takes 14m.")


def test_it_is_forgotten_when_it_passed_long_before_a_resume():
    day = begun(AFTERNOON, deadline="45m")
    day.event("start", 23 * HOUR, deadline="")
    assert "deadline" not in day.prompt(deadline="") + day.call(deadline="")


def test_one_that_passed_during_a_long_call_is_told():
    day = begun(AFTERNOON, deadline="45m")
    assert "The deadline of 16:45 passed 2h15m ago" in day.call(3 * HOUR, took=3 * HOUR)
    assert "deadline" not in day.call()


def test_the_earlier_of_two_holds_and_then_the_later():
    for_all = {"deadline_for_all": Deadline(due=AFTERNOON + HOUR, set_at=AFTERNOON, kind="all")}
    day = Day(AFTERNOON, deadline="20m", **NO_STAMPS)
    assert day.prompt(**for_all).endswith("20m left until 16:20.")
    assert day.prompt(21 * MINUTE, **for_all).endswith("passed 1m ago. 39m left until 17:00.")
    assert day.call(deadline="2h", **for_all) == ""
    assert day.call(deadline="2h") == "2h left until 18:21."
    late = Day(AFTERNOON + HOUR + MINUTE)
    assert "deadline" not in late.prompt(**for_all)


def test_an_agents_time_limit_lasts_for_its_run():
    day = Day(AFTERNOON, deadline="1h", **NO_STAMPS)
    assert day.prompt(time_limit=600, process=7).endswith("10m left until 16:10.")
    assert day.prompt(5 * MINUTE, time_limit=600, process=7) == "5m left until 16:10."
    assert day.prompt(MINUTE, process=8) == "54m left until 17:00."
