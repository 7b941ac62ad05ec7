"""Gaps, compaction and warnings."""

import os

import pytest

from tests.support.sandbox import MONDAY
from timeaware.runtime.base.durations import DAY, HOUR, MINUTE
from timeaware.runtime.calls import describe, job_end
from timeaware.runtime.core.context import FileSnapshot

from .day import Day, begun

QUIET = {"interval": "off", "hourly": False, "midnight": False}


@pytest.mark.parametrize(("idle", "told"), [(30 * MINUTE - 1, False), (30 * MINUTE, True)])
def test_the_gap_boundary(idle, told):
    assert ("30m since the last activity" in begun().prompt(idle)) == told


def test_the_gap_runs_from_the_last_activity_and_not_from_a_resume():
    day = begun()
    day.event("turn_end", 80 * MINUTE)
    day.event("start", 3 * DAY - 5, last_activity=day.now + 3 * DAY)
    assert day.prompt(5) == (
        "Friday 2026-12-18 00:10 -08:00. 3d since the last activity; "
        "what you saw may be out of date."
    )


def test_work_by_the_agent_or_a_subagent_is_no_gap():
    day = begun()
    assert "since" not in day.call(HOUR, took=HOUR)
    day.call(20 * MINUTE, subagent="a")
    assert "since" not in day.call(20 * MINUTE)
    day.event("turn_end", HOUR)
    assert "since" not in day.prompt(MINUTE)


def test_a_fork_takes_its_gap_from_the_agent():
    day = Day()
    day.event("start", last_activity=day.now - 2 * HOUR)
    assert "-08:00. 2h since the last activity" in day.prompt()


def test_a_gap_waits_for_an_event_that_can_speak_and_is_told_once():
    day = begun()
    assert day.prompt(DAY, can_speak=False) == ""
    assert "1d since" in day.call(1)
    assert day.call(1) == ""


def test_a_gap_that_a_subagent_meets_is_owed_to_the_main_model():
    day = begun()
    assert "since" not in day.call(DAY, subagent="new")
    assert "1d since" in day.call(1)


def test_only_five_plain_names_are_given():
    names = ["src/api.py", "a b", "../etc/hosts", "x" * 61, *"abcde"]
    names = [os.path.abspath(f"/project/{name}") for name in names]
    day = begun()
    day.state.folder = os.path.abspath("/project")
    before, after = (
        FileSnapshot(files=dict.fromkeys(names, (0, 0, n)), head=(0, 0, n)) for n in "12"
    )
    for name in reversed(names):
        day.event("call", call=describe("Read", {"path": name}), snapshot=before)
    note = day.prompt(DAY, snapshot=after)
    assert note.endswith(
        "Changed since: `src/api.py`, `a`, `b`, `c`, `d` and 4 other files; git HEAD moved."
    )


def test_the_note_after_compaction_has_the_range_and_a_full_stamp():
    day = begun()
    day.call(68 * MINUTE, took=68 * MINUTE)
    assert day.event("compaction") == ""
    assert day.call(5).startswith("Monday 2026-12-14 23:58 -08:00. Summary covers 22:50 to 23:58.")


def test_a_summary_can_carry_its_own_note_and_compaction_is_no_activity():
    day = begun()
    note = day.event("compaction", DAY, can_speak=True, covers=[day.now, day.now + 2 * HOUR])
    assert note.endswith("Summary covers Monday 2026-12-14 22:50 to Tuesday 2026-12-15 00:50.")
    assert "1d since" in day.prompt()


@pytest.mark.parametrize(
    ("took", "note"), [(119, ""), (120, "That call took 2m."), (8100, "That call took 2h15m.")]
)
def test_a_slow_call(took, note):
    assert begun(**QUIET, unattended="off").call(took, took=took) == note


@pytest.mark.parametrize(
    ("runs", "took", "note"),
    [
        ([40, 39, 90], 240, "That call took 4m; usually 40s."),
        ([40, 39, 45], 240, "That call took 4m; usually 40s."),
        ([40, 40, 40], 80, ""),
        ([40, 40], 100, ""),
        ([2, 2, 2], 9, ""),
        ([0.1, 0.1, 0.1], 10, "That call took 10s; usually under 1s."),
    ],
)
def test_a_slowdown(runs, took, note):
    day = begun(**QUIET)
    for run in runs:
        day.call(run, took=run)
    assert day.call(took, took=took) == note


def test_a_repeated_failure_is_told_at_each_doubling():
    day = begun(**QUIET)
    notes = [day.call(12, error="boom") for _ in range(9)]
    assert [n for n, note in enumerate(notes, 1) if note] == [2, 4, 8]
    assert notes[1] == "Same call failed the same way 12s ago (2 times)."


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("1 failed in 0.12s", "1 failed in 13.5s", True),
        ("took 850ms", "took 1m2s", True),
        ("2026-12-14T22:50:01.120Z down", "2026-12-15T01:02:03.9Z down", True),
        ("[22:50] down", "[22:51] down", True),
        ("pid 4021 at 0x7ffe12, commit 3fa9c0d", "pid 51234 at 0x55aa, commit b01dface", True),
        (
            "id 123e4567-e89b-12d3-a456-426614174000",
            "id ffffffff-aaaa-4bbb-8ccc-dddddddddddd",
            True,
        ),
        ("x" * 40_000 + "\nin 1s", "x" * 40_000 + "\nin 10.5s", True),
        ("12 failed", "1 failed", False),
        ("api.py:12:10: error", "api.py:14:22: error", False),
        ("HTTP 404", "HTTP 500", False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_counts_as_the_same_error(first, second, same):
    day = begun()
    day.call(error=first)
    assert bool(day.call(1, error=second)) == same


@pytest.mark.parametrize(
    ("between", "told"),
    [
        ({"tool": "Edit"}, False),
        ({"tool": "Edit", "subagent": "a"}, False),
        ({"tool": "Edit", "error": "no match"}, True),
        ({}, False),
        ({"command": "pwd"}, True),
        ({"command": "pwd", "after": 600}, True),
        ({"command": "pwd", "after": 601}, False),
    ],
)
def test_what_ends_a_run_of_failures(between, told):
    day = begun(**QUIET)
    day.call(error="boom")
    day.call(**between)
    assert bool(day.call(error="boom")) == told


def test_a_fact_about_one_call_is_dropped_when_it_cannot_be_told():
    day = begun(**QUIET)
    day.call(error="boom")
    assert day.call(200, error="boom", took=200, can_speak=False) == day.prompt() == ""


def test_unattended_is_told_at_each_doubling_and_only_a_person_ends_it():
    day = begun(**QUIET)
    told = []
    for _ in range(26):
        day.prompt(human=False)
        told.append(day.call(5 * MINUTE))
    assert list(filter(None, told)) == [
        f"No user input for {time}." for time in ("15m", "30m", "1h", "2h")
    ]
    day.prompt()
    assert [day.call(14 * MINUTE), day.call(MINUTE)] == ["", "No user input for 15m."]


def test_an_answer_to_the_models_question_is_user_input():
    day = begun(**QUIET)
    assert day.call(20 * MINUTE, tool="AskUserQuestion", took=20 * MINUTE) == day.call(MINUTE) == ""


def test_check_in_is_asked_for_from_its_own_threshold():
    day = begun(**QUIET, check_in="20m")
    assert day.call(15 * MINUTE) == "No user input for 15m."
    assert day.call(5 * MINUTE) == "No user input for 20m; sum up and check in with the user."


def test_a_gap_told_late_says_when_it_was():
    day = begun(midrun="off")
    for after in 40 * MINUTE, 20 * MINUTE:
        day.call(after)
    assert "At 23:30 it had been 40m since the last activity" in day.prompt(9)


def test_an_agent_that_reports_only_calls_claims_no_more_than_that():
    assert "1d since the last tool call" in begun().call(DAY, ends_turns=False)


def test_a_question_answered_days_later_ends_a_gap():
    assert "3d since" in begun().call(3 * DAY, tool="ask_user", took=3 * DAY)


def test_a_summary_of_a_history_older_than_our_state_has_no_start():
    day = Day()
    day.event("start", last_activity=day.now - DAY)
    day.event("compaction")
    assert "Summary covers the time up to Sunday 2026-12-13 22:50." in day.prompt()


def test_the_date_and_the_caution_are_not_said_again_within_a_day():
    day = begun(MONDAY - 14 * HOUR)
    assert day.prompt(HOUR).startswith("09:50. 1h since the last activity; what you saw")
    assert day.prompt(HOUR) == "10:50. 1h since the last activity."
    assert day.prompt(DAY).startswith(
        "Tuesday 2026-12-15 10:50 -08:00. 1d since the last activity;"
    )


def test_waiting_for_a_subagent_is_not_told_as_slow_nor_is_its_end():
    day = begun(interval="off", unattended="off")
    assert day.call(300, took=300, tool="Agent") == ""
    day.call(1, tool="Agent", cut_short="running", job="a")
    day.event("job_end", 300, call=job_end("a", duration_ms=300_000, success=True))
    assert day.prompt(1) == ""
