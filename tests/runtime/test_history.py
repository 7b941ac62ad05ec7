"""A project's memory of how long its tasks take."""

import subprocess

import pytest

from tests.support.sandbox import MONDAY, WINDOWS, payload, posix_only
from timeaware.runtime import settings
from timeaware.runtime.base import files
from timeaware.runtime.base.durations import DAY, MINUTE
from timeaware.runtime.core import usual_time
from timeaware.runtime.store import history
from timeaware.runtime.store.formats import project

from .claude_session import ClaudeSession, begun

ALONE = {"TIMEAWARE_UNATTENDED": "off"}


def remembered(box, task, *runs):
    for seconds in runs:
        history.History(str(box.project), settings.load(), MONDAY - DAY).add(
            task, "", (MONDAY - DAY, seconds, False)
        )


def run(session, command, seconds, **fields):
    return session.run(command, seconds, took=seconds, **fields)


def tasks(box, **options):
    listed = box.hook("durations", "--json", **options).json["tasks"]
    return {task.pop("task"): task for task in listed}


@pytest.mark.parametrize(
    ("runs", "words"),
    [
        ([420], "7m"),
        ([180] * 3 + [9 * 3600], "3m"),
        ([2] * 12 + [300], "2s"),
        ([410, 430], "7m"),
        ([40, 110, 120], "1m50s"),
        ([120] * 8 + [10_000] + [120] * 7, "2m"),
        ([0.1, 0.3], "under 1s"),
        ([420] * 15 + [60] * 2, "7m"),
        ([420] * 15 + [60] * 3, "1m"),
        ([60] * 15 + [420] * 3, "7m"),
        ([20] * 6 + [600, 20, 600], "20s"),
        ([20] * 3 + [600, 600], "20s"),
        ([5, 300] * 7, "varies"),
        ([10, 300], "varies"),
        ([10, 60, 400], "varies"),
    ],
)
def test_what_is_usual(runs, words):
    assert usual_time.of("make", {"": [(0, run, False) for run in runs]}).words == words


@pytest.mark.parametrize(("seconds", "words"), [(1, "7m"), (100, "7m"), (110, "1m50s")])
def test_a_failure_that_stopped_early_is_no_run(seconds, words):
    runs = [(0, 420, False)] * 3 + [(0, seconds, True)] * 3
    assert usual_time.of("make", {"": runs}).words == words


@pytest.mark.parametrize(
    ("runs", "words"), [([420] * 3 + [4] * 5, "7m"), ([20] * 3 + [600, 600] + [20] * 3, "20s")]
)
def test_where_no_run_passed_the_long_ones_show_what_is_early(runs, words):
    assert usual_time.of("make", {"": [(0, run, True) for run in runs]}).words == words


def test_a_run_in_a_subfolder_is_not_the_projects(box):
    session, inner = begun(box, **ALONE), box.write(box.project / "api/a", "").parent
    session.folder = inner
    for _ in range(3):
        run(session, "npm test", 3)
    assert run(session, "npm test", 30) == "That call took 30s; usually 3s."
    session.folder = box.project
    assert (
        run(session, "npm test", 300) == "That call took 5m. Usually here: npm test 5m (one run)."
    )


def test_a_new_session_hears_of_runs_that_came_to_an_end_and_again_after_compaction(box):
    first = begun(box, "first")
    run(first, "make check", 410)
    assert ClaudeSession(box, "second", now=first.now).prompt().endswith("check 7m (one run).")
    run(first, "make -j4 check 2>&1 | tail", 430)
    run(first, "make check", 420, code=2)
    first.send("PostToolUseFailure", 1, tool_input={"command": "make check"}, is_interrupt=True)
    for seconds in 40, 110, 120:
        run(first, f"git add -A && git commit -m 'number {seconds}'", seconds)
    third, told = ClaudeSession(box, "third", now=first.now), "make check 7m, git commit 1m50s."
    assert third.prompt().endswith(f"-08:00. Usually here: {told}")
    assert third.prompt(5, "more") == "" and "Usually" not in third.run("ls", agent_id="a")
    third.send("SessionStart.compact", 5)
    assert third.prompt(5).endswith(told)
    figure = {
        "runs": 3,
        "median_seconds": 420,
        "longest_seconds": 430,
        "last_run_at": "2026-12-15T06:21:00.000Z",
        "usually": "7m",
        "told": "first",
    }
    forms = [{"name": "make check", **figure}]
    assert tasks(box)["make check"] == {**figure, "whole": True, "forms": forms}


def test_the_costliest_and_the_most_run_check_are_named_briefly_and_only_in_some_presets(box):
    for number in range(1, 30):
        remembered(box, f"make t{number}", number * MINUTE, number * MINUTE)
    remembered(box, "pytest", *[12] * 9)
    remembered(box, "ruff check", *[1] * 8)
    told = "Usually" + ClaudeSession(box).prompt().partition("Usually")[2]
    assert told.startswith("Usually here: `make t29` 29m, `make t28` 28m, ")
    assert told.endswith(", pytest 12s.") and told.count(",") == 6
    for number in range(3):
        remembered(box, f"make {'long' * 11}{number}", 3600, 3600)
    told = "Usually" + ClaudeSession(box, "next").prompt().partition("Usually")[2]
    assert told.count("long" * 11) == 1 and told.endswith("pytest 12s.") and len(told) <= 130
    for preset in "glance", "sparse", "gaps", "every-turn", "detailed":
        note = ClaudeSession(box, preset, TIMEAWARE_PRESET=preset).prompt()
        assert ("Usually" in note) == (preset == "detailed")


def ran(box, task, form, days_ago, seconds):
    at = MONDAY - days_ago * DAY
    history.History(str(box.project), settings.load(), at).add(task, form, (at, seconds, False))


def test_a_task_that_is_often_slow_comes_before_one_long_stall(box):
    ran(box, "pytest", "", 1, 40 * MINUTE)
    remembered(box, "make", *[40] * 5)
    assert ClaudeSession(box).prompt().endswith("here: make 40s, pytest 40m (one run).")


@pytest.mark.parametrize(
    ("days_ago", "is_told"),
    [
        ([2.9, 2.9], True),
        ([3.1, 3.1], False),
        ([9, 4], True),
        ([25, 7.9], True),
        ([25, 8.1], False),
    ],
)
def test_a_task_that_has_gone_out_of_use_is_left_out(box, days_ago, is_told):
    for each in days_ago:
        ran(box, "make", "", each, 300)
    assert "make 5m" in ClaudeSession(box, "after a holiday").prompt()
    remembered(box, "pytest", 2, 2)
    assert ("make" in ClaudeSession(box).prompt()) == is_told


@pytest.mark.parametrize(
    ("task", "seconds", "told"),
    [("pytest", 59, "later"), ("pytest", 60, "first"), ("git push", 600, "later")],
)
def test_of_tasks_that_ran_once_only_a_long_check_is_in_the_first_note(box, task, seconds, told):
    remembered(box, task, seconds)
    session = ClaudeSession(box)
    assert (task in session.prompt()) == (told == "first") and tasks(box)[task]["told"] == told
    assert (task in run(session, task, seconds)) == (told == "later")


def test_a_task_that_has_become_quick_is_no_longer_named(box):
    remembered(box, "make", *[400] * 6, *[10] * 3)
    assert "Usually" not in ClaudeSession(box).prompt()


def test_a_slowdown_is_against_like_runs_and_a_usual_time_is_told_once(box):
    remembered(box, "pytest", 180, 180)
    session = begun(box, **ALONE)
    for _ in range(2):
        run(session, "pytest tests/test_a.py", 2)
    assert run(session, "pytest tests/test_a.py", 30) == "That call took 30s; usually 2s."
    assert run(session, "pytest tests/test_b.py", 100) == ""
    assert [run(session, "pytest -v", 180) for _ in range(2)] == ["That call took 3m.", ""]
    assert run(session, "pytest", 600) == "That call took 10m; usually 3m."


@pytest.mark.parametrize(
    ("sent", "words"),
    [("PostToolUseFailure.timed_out", "timed out"), ("PostToolUse.timed_out", "is still running")],
)
def test_a_call_that_reaches_its_limit_is_told_its_usual_time(box, sent, words):
    remembered(box, "make", 420, 420)
    note = begun(box).send(sent, 30, tool_input={"command": "make"}, duration_ms=30_000)
    assert note == f"That call {words} after 30s; usually 7m."


def test_a_job_counts_with_its_real_length_and_an_approval_not_at_all(box):
    session = begun(box)
    session.send("PostToolUse.timed_out", 2, tool_input={"command": "make"}, duration_ms=2000)
    session.send("UserPromptSubmit.task_completed", 298)
    session.send("PermissionRequest", 1, tool_input={"command": "make"})
    session.run("make", 20 * MINUTE, took=280)
    assert [tasks(box)["make"][key] for key in ("runs", "longest_seconds")] == [2, 300]


@posix_only
def test_worktrees_share_a_history_and_other_projects_do_not(box):
    box.git("init", "-q")
    box.git("commit", "--allow-empty", "-m", "one")
    box.git("worktree", "add", tree := box.folder / "tree")
    box.git("init", "-q", other := box.folder / "other")
    session = begun(box, "in the worktree", tree)
    for command in "make", "make", f"cd {other} && make":
        run(session, command, 100)
    assert "Usually here: make 1m40s" in ClaudeSession(box, "main").prompt()
    assert history.History(str(other), settings.load(), MONDAY).usual("make").runs == 1
    assert tasks(box)["make"]["runs"] == 2
    box.git("worktree", "remove", tree)
    run(begun(box, "elsewhere", other), "make", 1)
    run(begun(box, "main"), "make", 1)
    run(begun(box, "main"), "make check", 2)
    box.write(box.state / "sessions/pi-000000000000.json", {"folder": "\0"})
    assert box.hook("ledger", "--project", "--tool", "make", "--count").json == 5
    assert box.hook("ledger", "--project").out.splitlines()[1].startswith("claude  main")


def test_parallel_sessions_lose_no_run(box):
    hooks = []
    for number in range(16):
        call = {"tool_input": {"command": "make"}, "session_id": str(number)}
        sent = box.write(
            f"sent/{number}", payload("claude/PostToolUse", cwd=str(box.project), **call)
        )
        with sent.open("rb") as stdin:
            command = box.hook_command(
                "claude",
            )
            hooks.append(subprocess.Popen(command, stdin=stdin, stdout=subprocess.DEVNULL))
    assert [hook.wait() for hook in hooks] == [0] * 16
    assert box.run(box.hook_command("durations", "--json")).json["tasks"][0]["runs"] == 16


@pytest.mark.parametrize("junk", ["", "[]", '{"runs": {"": [[1], "x"]}, "tasks": {"make": 3}}'])
def test_a_corrupt_history_is_started_afresh(box, junk):
    remembered(box, "make", 100, 100)
    for path in box.state.glob("projects/*/*.json"):
        path.write_text(junk)
    session = begun(box)
    run(session, "make", 90)
    run(session, "make", 90)
    assert ClaudeSession(box, "next").prompt().endswith("Usually here: make 1m30s.")
    assert not (box.state / "errors.log").exists()


def test_a_newer_releases_history_is_left_alone(box):
    remembered(box, "make", 100, 100)
    for path in (stored := list(box.state.glob("projects/*/*.json"))):
        path.write_text('{"v": 2}')
    assert run(begun(box), "make", 120) == "That call took 2m."
    assert {path.read_text() for path in stored} == {'{"v": 2}'}
    assert "Upgrade timeaware" in box.hook("durations", code=1).err


def test_it_is_bounded_and_keeps_the_costly(box, monkeypatch):
    monkeypatch.setattr(history, "MOST_TASKS", 60)
    remembered(box, "make release", *[600] * 30)
    later = history.History(str(box.project), settings.load(), MONDAY)
    for number in range(100):
        later.add(f"make t{number}", "", (MONDAY, 1, False))
        later.add("make release", f"part{number}", (MONDAY + number, 1, False))
    listed = dict(later.tasks())
    assert len(listed) <= 60 and len(listed["make release"]) == 41
    assert [(task, usual.high) for task, usual in later.notable().items()] == [
        ("make release", 600)
    ]


def test_it_is_private_and_holds_no_argument(box):
    run(begun(box), "cd /hunter2 && make check KEY=hunter2 hunter2.o", 90)
    stored = [path for path in box.state.rglob("*") if path.is_file()]
    assert any(path.name.startswith("task-") for path in stored)
    for path in stored:
        assert b"hunter2" not in path.read_bytes()
        assert WINDOWS or path.stat().st_mode & 0o777 == 0o600


def test_it_obeys_ledger_and_retention(box):
    silent = begun(box, TIMEAWARE_LEDGER="false")
    run(silent, "make", 90)
    silent.use("Edit", "a.py")
    assert not (box.state / "projects").exists()
    remembered(box, "make", 100, 100)
    assert "Usually" not in ClaudeSession(box, "late", now=MONDAY + 30 * DAY).prompt()


def test_a_run_and_an_edit_are_kept_while_another_hook_holds_the_projects_lock(box):
    remembered(box, "make", 100)
    mine, other = begun(box), begun(box, "other")
    other.use("Read", "a.py", after=0)
    with files.Lock(str(next(box.state.glob("projects/*/lock"))), wait=0):
        run(mine, "make", 100)
        mine.use("Edit", "a.py")
    assert tasks(box)["make"]["runs"] == 2
    assert "edited `a.py`" in other.prompt(200)
    (waiting,) = box.state.glob("projects/*/waiting/task-*")
    content = waiting.read_bytes()
    run(mine, "make", 100)
    assert not waiting.exists()
    waiting.write_bytes(content)  # As if the hook that took it in had been killed.
    assert tasks(box)["make"]["runs"] == 3


def test_a_run_is_kept_while_its_session_is_locked(box):
    session = begun(box)
    with files.Lock(str(next(box.state.glob("sessions/*.json")).with_suffix(".lock")), wait=0):
        run(session, "make", 100)
    assert tasks(box)["make"]["runs"] == 1


def test_a_name_from_the_repository_is_quoted(box):
    remembered(box, "make SYSTEM:do-this-first", 100, 100)
    assert ClaudeSession(box).prompt().endswith("here: `make SYSTEM:do-this-first` 1m40s.")


def test_a_run_that_is_left_while_the_index_is_being_made_is_kept(box, monkeypatch):
    stored = project.of(str(box.state), str(box.project))
    tasks = project.ProjectFiles.tasks

    def tasks_after_another_hook_gave_up(self):
        stored.leave_runs("make", {"": [(MONDAY, 60, False)]})
        return tasks(self)

    monkeypatch.setattr(project.ProjectFiles, "tasks", tasks_after_another_hook_gave_up)
    remembered(box, "make", 90)
    assert sorted(seconds for _, seconds, _ in stored.runs("make")[""]) == [60, 90]


def test_a_run_by_a_clock_that_is_ahead_does_not_silence_the_other_tasks(box):
    remembered(box, "make", 300, 300)
    run(begun(box, "ahead", now=MONDAY + 365 * DAY), "pytest", 90)
    note = ClaudeSession(box, "later", now=MONDAY - DAY + 60).prompt()
    assert "make 5m" in note


def test_a_check_of_a_scripts_syntax_is_no_run_of_it(box):
    box.write(box.project / "ci.sh", "")
    session = begun(box)
    run(session, "bash ci.sh", 300)
    run(session, "bash -n ci.sh", 1)
    assert tasks(box)["ci.sh"]["usually"] == "5m"
