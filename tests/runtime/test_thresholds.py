"""Each figure that the manual states, from both sides. The settings' defaults are in test_docs."""

import os

import pytest

from tests.support.sandbox import MONDAY, payload
from timeaware.runtime import calls, settings
from timeaware.runtime.base.durations import DAY, HOUR, MINUTE
from timeaware.runtime.core import usual_time
from timeaware.runtime.core.context import FileEdit
from timeaware.runtime.core.note import file_names
from timeaware.runtime.handling import projects, watch
from timeaware.runtime.store import recent
from timeaware.runtime.store.formats.key import Key
from timeaware.runtime.store.history import History

from .day import begun

QUIET = {"interval": "off", "hourly": False, "midnight": False, "unattended": "off"}


def both_sides(last_without, first_with):
    return pytest.mark.parametrize(("figure", "holds"), [(last_without, False), (first_with, True)])


def is_slowdown(runs, took):
    day = begun(**QUIET, slow_call="off")
    for seconds in runs:
        day.call(seconds, "python x", took=seconds)
    return "usually" in day.call(took, "python x", took=took)


@both_sides(9.9, 10)
def test_a_slowdown_takes_ten_seconds(figure, holds):
    assert is_slowdown([1, 1, 1], figure) == holds


@both_sides(40, 40.1)
def test_a_slowdown_takes_twice_the_median(figure, holds):
    assert is_slowdown([20, 20, 20], figure) == holds


@both_sides(45, 45.1)
def test_a_slowdown_takes_half_as_long_again_as_the_longest(figure, holds):
    assert is_slowdown([10, 10, 30], figure) == holds


@both_sides(2, 3)
def test_a_call_with_no_history_needs_three_runs_in_its_session(figure, holds):
    assert is_slowdown([10] * figure, 60) == holds


def usual(*lengths):
    return usual_time.of("make", {"": [(0, seconds, False) for seconds in lengths]})


@both_sides(29.9, 30)
def test_a_slow_task_takes_thirty_seconds(figure, holds):
    assert usual(figure).is_slow == holds


@both_sides(14.9, 15)
def test_a_task_that_ran_twice_is_told_from_fifteen_seconds(figure, holds):
    assert usual(figure, figure).is_slow == holds


@both_sides(30, 30.1)
def test_two_runs_give_no_figure_if_they_differ_over_three_times(figure, holds):
    assert (usual(10, figure).words == "varies") == holds


@both_sides(2, 3)
def test_three_runs_are_a_lasting_change(figure, holds):
    assert (usual(*[100] * 6, *[10] * figure).words == "10s") == holds


@both_sides(9, 10)
def test_the_slowest_run_is_that_of_the_last_ten(figure, holds):
    assert (usual(100, 100, *[10] * figure).high == 10) == holds


@both_sides(1500, 1501)
def test_a_failure_counts_after_its_first_moments(figure, holds):
    call = calls.describe("Bash", {"command": "make"}, duration_ms=figure, exit_code=2)
    assert call.counts == holds


@both_sides(6 * HOUR, 6 * HOUR + 1)
def test_a_call_of_over_six_hours_is_taken_for_a_suspend(box, figure, holds):
    box.hook("claude", stdin=payload("claude/PostToolUse", duration_ms=figure * 1000))
    assert (box.rows()[0]["duration_ms"] is None) == holds


@both_sides(4, 5)
def test_a_sleep_of_five_seconds_is_waiting(figure, holds):
    call = calls.describe("Bash", {"command": f"sleep {figure}; tail log"})
    assert (call.task == "sleep") == holds


@both_sides(40, 39)
def test_a_summary_is_looked_for_in_the_last_forty_lines(figure, holds):
    output = "1 failed in 2s\n" + "more\n" * figure
    call = calls.describe("Bash", {"command": "pytest || true"}, exit_code=0, output=output)
    assert (call.outcome == "failed") == holds


@both_sides(8, 9)
def test_failures_are_compared_by_their_last_ten_lines(figure, holds):
    day, end = begun(**QUIET), "".join(f"line {n}\n" for n in range(figure)) + "1 failed in 2s"
    notes = [day.call(1, "pytest", error=f"{first}\n{end}") for first in "ab"]
    assert ("Same call" in notes[1]) == holds


@both_sides(0.9, 1)
def test_an_approval_within_a_second_was_no_persons(figure, holds):
    day = begun(**QUIET)
    day.event("wait", 60)
    day.event("wait_end", figure)
    assert (day.state.last_prompt > MONDAY) == holds


@both_sides(5 * MINUTE - 1, 5 * MINUTE)
def test_a_files_edits_are_told_once_in_five_minutes(figure, holds):
    day, path = begun(**QUIET), os.path.abspath("/project/a.py")
    day.event("call", 1, call=calls.describe("Read", {"path": path}))
    for after in 1, figure:
        edit = FileEdit(path=path, at=day.now + after, session="b", agent_name="")
        note = day.call(after, edits=[edit])
    assert ("edited" in note) == holds


@both_sides(61, 60)
def test_a_files_name_may_have_sixty_characters(box, figure, holds):
    named = file_names([str(box.project / ("a" * figure))], str(box.project), 5)
    assert (named != "1 file") == holds


@both_sides(2**20 + 1, 2**20)
def test_a_file_of_up_to_a_mebibyte_is_compared_by_content(box, figure, holds):
    paths = [str(box.write(name, letter * figure)) for name, letter in ("ax", "by")]
    seen = watch.look(dict.fromkeys(paths), "", Key(str(box.state))).files
    assert all(len(seen[path][2]) == 16 for path in paths) == holds


@both_sides(12 * HOUR, 12 * HOUR - 1)
def test_the_status_line_counts_sessions_of_the_last_twelve_hours(box, figure, holds):
    recent.update(str(box.state), "a", MONDAY, is_open=True)
    assert bool(recent.session_names(str(box.state), MONDAY + figure)) == holds


def test_how_much_is_kept(box):
    folder, tree = str(box.state), str(box.project)
    for number in range(40):
        recent.update(folder, str(number), MONDAY, is_open=True)
    assert len(recent.session_names(folder, MONDAY)) == 32
    made = [FileEdit(path=f"{tree}/{n}", at=MONDAY, session="a", agent_name="") for n in range(250)]
    projects.add_edits(folder, tree, made)
    assert len(projects.edits_by_others(folder, tree, "b", MONDAY - DAY)) == 200
    history, counts = History(tree, settings.load(), MONDAY), []
    history.merge("make", {"": [(MONDAY - n, 1, False) for n in range(30)]})
    assert history.usual("make").runs == 20
    for number in range(501):
        history.add(f"t{number}", "", (MONDAY, 1, False))
        counts.append(len(list(box.state.glob("projects/*/task-*"))) if number > 495 else 0)
    assert max(counts) == 500


@both_sides(2**16 + 1, 2**16)
def test_a_teams_file_may_have_64_kibibytes(box, figure, holds):
    box.write(box.project / ".timeaware.json", "{}".ljust(figure))
    assert settings.load(folder=str(box.project)).ledger == holds
