"""Time for which the machine slept is no task's time, in `durations` or in `sessions`."""

import pytest

from tests.runtime.test_history import tasks
from tests.support.sandbox import MONDAY, MORE_TIME
from timeaware.runtime.base import clock
from timeaware.runtime.base.durations import HOUR, MINUTE

MAKE = {"tool": "bash", "args": {"command": "make"}}
JOB = {**MAKE, "job": "j", "cut_short": "running", "end_is_reported": True}


def send(box, kind, at=0, slept=0, **fields):
    """`slept` is how long the machine has been suspended since it started."""
    about = {"session": "s", "folder": str(box.project), "tells_running": True}
    event = {"v": 1, "kind": kind, "id": kind, "human": kind == "prompt", **about, **fields}
    limits = f"{MORE_TIME}; hook.clock.slept = lambda: {slept}"
    box.hook("shim", "pi", stdin=event, at=MONDAY + at, limits=limits)


def words_of_sessions(box, monkeypatch, at, slept):
    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY + at))
    monkeypatch.setattr(clock, "slept", lambda: slept)
    return box.timeaware("sessions", "--json").json["sessions"][0]["words"]


@pytest.mark.parametrize(("slept", "remembered"), [(0, ["make"]), (15 * MINUTE, [])])
@pytest.mark.parametrize("has_event_between", [False, True])
def test_a_job_that_ran_through_a_suspend_is_not_a_run(box, slept, remembered, has_event_between):
    send(box, "prompt")
    send(box, "call", 1, call=JOB)
    if has_event_between:
        send(box, "turn_end", 19 * MINUTE, slept)
    end = {"job": "j", "exit_code": 0, "end_is_reported": True}
    send(box, "job_end", 20 * MINUTE, slept, call=end)
    assert [row["outcome"] for row in box.rows("call_end")] == ["ok"]
    assert list(tasks(box)) == remembered


@pytest.mark.parametrize(
    ("slept", "words"),
    [(0, "overdue: make, 1h"), (10 * MINUTE, "overdue: make, 1h"), (55 * MINUTE, "make, 1h")],
)
def test_a_call_is_overdue_only_by_the_time_that_the_machine_was_awake(
    box, monkeypatch, slept, words
):
    send(box, "prompt", slept=HOUR)
    send(box, "running", slept=HOUR, call=MAKE)
    assert words_of_sessions(box, monkeypatch, HOUR, HOUR + slept) == words


@pytest.mark.parametrize(("slept", "is_overdue"), [(0, True), (55 * MINUTE, False)])
def test_a_job_is_not_overdue_by_a_suspend_before_the_last_event(
    box, monkeypatch, slept, is_overdue
):
    send(box, "prompt")
    for at in 100, 200, 300:
        send(box, "call", at, id=str(at), call={**MAKE, "exit_code": 0, "duration_ms": 90_000})
    send(box, "call", 400, call=JOB)
    send(box, "turn_end", HOUR + 400, slept)
    words = words_of_sessions(box, monkeypatch, HOUR + 400, slept)
    assert "make" in words and ("overdue" in words) == is_overdue
