"""A command that reached its time limit in one session is told to the others."""

import pytest

from timeaware.runtime.base import files
from timeaware.runtime.base.durations import DAY, MINUTE

from .claude_session import ClaudeSession, begun
from .test_history import ALONE, remembered, run

TOLD = (
    "In another session 5m ago, `pytest unit` reached its time limit after 2m; "
    "that command has not finished since."
)
KILLED, MOVED = "PostToolUseFailure.timed_out", "PostToolUse.timed_out"


def hung(box, command="pytest unit", sent=KILLED):
    (box.project / "unit").mkdir(exist_ok=True)
    session = begun(box, "hung", **ALONE)
    session.send(sent, 120, tool_input={"command": command}, duration_ms=120_000)
    return session


def is_told(box, now, **options):
    return "time limit" in ClaudeSession(box, f"at {now}", now=now, **options).prompt()


@pytest.mark.parametrize("sent", [KILLED, MOVED])
def test_other_sessions_hear_once_at_their_next_prompt_or_result(box, sent):
    already_open = begun(box, "open", **ALONE)
    first = hung(box, sent=sent)
    assert already_open.run("ls", 7 * MINUTE) == TOLD and already_open.run("ls") == ""
    new = ClaudeSession(box, "new", now=first.now + 5 * MINUTE)
    assert new.prompt().endswith(TOLD) and first.prompt(1) == ""
    first.send(KILLED, 1, tool_input={"command": "pytest unit"})
    assert new.prompt(1, "more") == ""


def test_it_is_told_for_a_day_in_its_own_project_if_usual_times_are(box):
    now = hung(box).now
    assert is_told(box, now + DAY - 1) and not is_told(box, now + DAY)
    assert not is_told(box, now + 1, TIMEAWARE_USUAL="false")
    assert not is_told(box, now + 2, folder=box.write(box.folder / "other/a", "").parent)


@pytest.mark.parametrize(
    ("hang", "command", "seconds", "code", "is_over"),
    [
        ("pytest unit", "pytest -x unit/ | tail", 17, 0, True),
        ("pytest unit", "pytest unit", 17, 1, True),
        ("pytest unit", "pytest unit", 0.4, 2, False),
        ("pytest unit", "pytest unit/test_a.py", 2, 0, False),
        ("pytest test_a.py", "pytest test_b.py", 2, 0, False),
        ("pytest test_a.py", "pytest test_a.py", 2, 0, True),
    ],
)
def test_only_a_finished_run_of_that_form_ends_it(box, hang, command, seconds, code, is_over):
    session = hung(box, hang)
    run(session, command, seconds, code=code)
    assert is_told(box, session.now) != is_over


def test_the_end_of_its_job_ends_it_also_while_the_project_is_locked(box):
    session = hung(box, sent=MOVED)
    with files.Lock(str(next(box.state.glob("projects/*/lock"))), wait=0):
        session.send("UserPromptSubmit.task_completed", 60)
    assert not is_told(box, session.now)


def test_a_session_that_has_just_finished_it_is_not_told(box):
    other = begun(box, "other", **ALONE)
    hung(box)
    assert other.run("pytest unit", 200, took=5) == ""


def test_a_session_whose_job_has_just_finished_it_is_not_told(box):
    (box.project / "unit").mkdir()
    other = begun(box, "other", **ALONE)
    job = {"backgroundTaskId": "btask0001"}  # as in the captured notification
    other.send("PostToolUse", 1, tool_input={"command": "pytest unit"}, tool_response=job)
    hung(box)
    assert "time limit" not in other.send("UserPromptSubmit.task_completed", 200)
    assert not is_told(box, other.now)


def test_a_limit_that_the_task_always_passes_and_a_glance_at_a_server_are_no_hangs(box):
    remembered(box, "make", 420, 420)
    session = hung(box, "make", MOVED)
    run(session, "timeout 5 ./api", 5, code=124)
    assert not is_told(box, session.now)


@pytest.mark.parametrize(
    "command",
    [
        ("durations", "--forget", "pytest"),
        ("durations", "--forget-all"),
        ("durations", "--erase", "unit"),
        ("uninstall", "--purge", "--yes"),
    ],
)
def test_it_goes_with_what_the_person_has_removed(box, command):
    hung(box)
    assert list(box.state.glob("projects/*/hangs.json"))
    box.timeaware(*command)
    assert not list(box.state.glob("projects/*/hangs.json"))
