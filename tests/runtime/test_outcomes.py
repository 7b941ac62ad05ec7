"""How a call ended, in the notes and in the ledger."""

import pytest

from tests.support.sandbox import MONDAY, payload
from timeaware.runtime.base.durations import HOUR, MINUTE
from timeaware.runtime.calls import describe, job_end

from . import day as core
from .claude_session import begun

PYTEST_FAILED = "FAILED test_a.py::test_b - assert 1 == 2\n==== 1 failed, 7 passed in 0.04s ===="
PYTEST_PASSED = "==== 8 passed in 0.04s ===="
QUIET = {"interval": "off", "hourly": False, "midnight": False, "unattended": "off"}


def results(calls):
    return [(call["task"], call["outcome"], call["success"]) for call in calls]


def test_a_failure_behind_a_pipe_is_one_and_is_told_when_it_repeats(box):
    session = begun(box)
    session.run("uv run pytest -x 2>&1 | tail -20", output=PYTEST_FAILED)
    note = session.run("uv run pytest -x | tail -30", 12, output=PYTEST_FAILED)
    assert note == "Same call failed the same way 12s ago (2 times)."
    session.run("npm run build | head", output="compiling")
    session.run("cat log | tail", output=PYTEST_FAILED)
    assert results(session.calls()) == [
        *[("pytest", "failed", False)] * 2,
        ("npm run build", "unknown", None),
        ("cat", "unknown", None),
    ]
    assert len(session.calls("--failed")) == 2
    assert [len(session.calls("--tool", name)) for name in ("pytest", "uv run")] == [2, 2]


def test_a_summary_of_passes_behind_a_pipe_is_shown_but_is_no_success(box):
    session = begun(box)
    for output in PYTEST_FAILED, PYTEST_PASSED, PYTEST_FAILED:
        assert session.run("pytest | tail", output=output) == ""
    calls = session.calls()
    assert results(calls)[1] == ("pytest", "unknown", None)
    assert [call["says_passed"] for call in calls] == [False, True, False]
    assert box.hook("ledger", "--session", "s").out.splitlines()[-2].endswith("  says passed")


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("pytest | tail", PYTEST_PASSED, ("unknown", True)),
        ("pytest | tail", PYTEST_FAILED, ("failed", False)),
        ("pytest | tail", "ValueError: no such user", ("unknown", False)),
        ("pytest", PYTEST_PASSED, ("ok", False)),
        ("make check | tail", PYTEST_PASSED, ("unknown", True)),
        ("cargo run | tail", PYTEST_FAILED, ("unknown", False)),
        ("ruff check --exit-zero | tail", "Found 2 errors.", ("unknown", False)),
    ],
)
def test_a_job_is_judged_by_the_words_of_its_own_tool(box, command, output, expected):
    begins = {"job": "a", "tool": "bash", "args": {"command": command}, "cut_short": "running"}
    ends = {"job": "a", "exit_code": 0, "output": output}
    for kind, call in ("call", begins), ("job_end", ends):
        box.hook("shim", "omp", stdin={"session": "s", "id": "1", "kind": kind, "call": call})
    call = box.hook("ledger", "--session", "s", "--json").json
    assert (call["outcome"], call["says_passed"]) == expected


def test_a_calls_own_run_does_not_use_up_the_retry_window():
    day = core.begun(**QUIET, slow_call="off")
    notes = [day.call(12 * MINUTE, "make", took=12 * MINUTE - 5, error="no") for _ in range(2)]
    assert notes == ["", "Same call failed the same way 12m ago (2 times)."]


@pytest.mark.parametrize(
    ("command", "code", "folders"),
    [("grep x f", 1, "aa"), ("gh pr checks", 8, "aa"), ("make", 2, "ab")],
)
def test_an_answer_or_another_folder_is_no_repeat(command, code, folders):
    day = core.begun(**QUIET)
    for folder in folders:
        call = describe("Bash", {"command": command}, folder=folder, exit_code=code)
        assert day.event("call", 1, call=call) == ""


def test_a_call_that_runs_on_is_listed_once_with_its_real_end(box):
    session = begun(box, TIMEAWARE_UNATTENDED="off")
    sent = {"tool_input": {"command": "make check"}, "duration_ms": 120_000}
    note = session.send("PostToolUse.timed_out", 120, **sent)
    assert note == "That call is still running after 2m."
    assert results(session.calls()) == [("make check", "running", None)]
    session.send("Stop.background", 5)
    assert session.prompt(40 * MINUTE).endswith("Still running: make check, started 42m ago.")
    session.send("SessionStart.compact", MINUTE)
    assert session.prompt(1).endswith("Still running: make check, started 43m ago.")
    told = payload("claude/UserPromptSubmit.task_completed")["prompt"]
    failed = told.replace(">completed<", ">failed<").replace("(exit code 0)", "with exit code 2")
    assert session.prompt(114, failed) == "In the background, make check took 45m."
    (call,) = session.calls("--failed")
    assert (call["duration_ms"], call["exit_code"]) == (45 * MINUTE * 1000, 2)
    assert [row["outcome"] for row in box.rows() + box.rows("call_end")] == ["running", "failed"]
    session.send("Stop", 1)
    assert "running" not in session.prompt(HOUR)


@pytest.mark.parametrize(
    ("command", "ending", "outcome"),
    [
        ("make", "UserPromptSubmit.task_completed", "ok"),
        ("make | tail", "UserPromptSubmit.task_completed", "unknown"),
        ("make", "UserPromptSubmit.task_killed", "timed-out"),
        ("make", "SessionEnd.exit", "unknown"),
    ],
)
def test_how_a_job_ends(box, command, ending, outcome):
    session = begun(box)
    session.send("PostToolUse.timed_out", 2, tool_input={"command": command})
    session.send(ending, 5)
    assert [call["outcome"] for call in session.calls()] == [outcome]


def test_a_job_that_the_agent_no_longer_lists_is_not_told_as_running(box):
    session = begun(box)
    session.send("PostToolUse.timed_out", 2)
    session.send("Stop", 1, background_tasks=[])
    assert session.prompt(HOUR).endswith("may be out of date.")


def test_a_call_that_is_killed_at_its_limit_timed_out(box):
    session = begun(box)
    note = session.send("PostToolUseFailure.timed_out", 120, duration_ms=120_000)
    assert note == "That call timed out after 2m."
    assert [(call["outcome"], call["success"]) for call in session.calls()] == [
        ("timed-out", False)
    ]


def test_time_that_may_have_been_a_calls_own_is_no_gap():
    day = core.begun(**QUIET)
    assert day.event("call", HOUR, call=describe("clocksleep", {}, success=True)) == ""
    assert day.call(HOUR, hides_work=True) == ""


def test_a_call_that_was_too_large_to_read_is_no_gap(box):
    session, idle = begun(box, TIMEAWARE_UNATTENDED="off"), begun(box, "idle")
    idle.send("Stop")
    box.hook("claude", stdin=b"[" * 600_000, at=session.now + 25 * MINUTE)
    assert session.run("ls", 50 * MINUTE) == ""
    assert "50m since" in idle.prompt(50 * MINUTE)


def test_a_call_whose_state_could_not_be_saved_is_no_gap_and_lists_no_note(box):
    session = begun(box, now=MONDAY, TIMEAWARE_UNATTENDED="off")
    (state,) = box.state.glob("sessions/*.json")
    in_the_way = state.with_name(f".{state.name}.timeaware-tmp")
    in_the_way.mkdir()
    assert session.run("make", 25 * MINUTE, took=25 * MINUTE) == ""
    in_the_way.rmdir()
    assert session.run("ls", 25 * MINUTE) == ""
    assert (len(box.rows()), len(box.rows("note"))) == (2, 1)


def test_a_job_is_lost_with_the_process_that_started_it():
    day = core.begun()
    job = describe("Bash", {"command": "make"}, duration_ms=0, cut_short="running", job="0")
    day.event("call", call=job, process=100)
    assert "Still running" in day.prompt(60 * MINUTE, process=100)
    assert "Still running" not in day.prompt(60 * MINUTE, process=200)


def test_a_job_that_fails_again_is_told_with_the_next_note():
    day, notes = core.begun(**QUIET, slow_call="off"), []
    for job in "ab":
        day.call(120, "npm test | tail", took=120, cut_short="running", job=job)
        end = job_end(job, exit_code=0, duration_ms=720_000, output=PYTEST_FAILED)
        day.event("job_end", 600, call=end)
        notes.append(day.prompt(human=False))
    assert notes == [
        "",
        "Same call failed the same way 12m ago (2 times): npm test, in the background.",
    ]


def test_a_script_that_takes_its_usual_time_is_no_longer_told():
    day = core.begun(**QUIET)
    notes = [day.call(took, "python train.py", took=took) for took in (300, 360, 420, 390, 330)]
    assert notes == [f"That call took {took}." for took in ("5m", "6m", "7m")] + [""] * 2
