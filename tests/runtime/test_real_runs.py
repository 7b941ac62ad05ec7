"""Slow commands as models write them: which are remembered, where, and when they are told."""

import pytest

from tests.support.sandbox import MONDAY, posix_only
from timeaware.runtime import calls, settings
from timeaware.runtime.base.durations import HOUR
from timeaware.runtime.store.history import History

from .claude_session import ClaudeSession, begun
from .day import Day
from .test_history import ALONE, remembered, run, tasks

TSC_FAILED = "src/a.ts(3,7): error TS2322: Type 'string' is not assignable.\n"


@pytest.mark.parametrize(
    ("command", "told"),
    [
        ("pytest tests/ -q", "`pytest tests`"),
        ("cd web && npm run build", "npm run build in `web`"),
        ("pnpm --filter web build", "pnpm build in `web`"),
        ("cargo test -p api 2>&1 | tail -30", "cargo test in part"),
        ("mvn clean install", "`mvn clean install`"),
        ("node --test", "`node --test`"),
        ("docker compose exec web pytest", "pytest"),
        ("uv run --all-packages pytest", "pytest"),
        ("npx vitest@latest run", "vitest run"),
        ("time -p make test", "make test"),
        ("python manage.py test", "`manage.py test`"),
        ("uv run python -u -m tools.sync", "`tools.sync`"),
        ("bash scripts/ci.sh", "`ci.sh`"),
        ("cd web && node ../scripts/ci.sh --token hunter2", "`ci.sh` in `web`"),
    ],
)
def test_whatever_has_been_slow_is_told_in_the_next_first_note(box, command, told):
    for name in ".git/HEAD", "web/a", "tests/a", "manage.py", "scripts/ci.sh", "tools/sync.py":
        box.write(box.project / name, "")
    session = begun(box, **ALONE)
    for _ in range(3):
        run(session, command, 300)
    assert ClaudeSession(box, "next", now=session.now).prompt().endswith(f"here: {told} 5m.")


@pytest.mark.parametrize("script", ["hunter2.py", "../hunter2.py", "-c hunter2.py", "-m hunter2"])
def test_a_script_that_is_no_file_of_the_project_is_not_named(box, script):
    box.write(box.folder / "hunter2.py", "")
    call = calls.describe("Bash", {"command": f"python {script}"}, folder=str(box.project))
    assert (call.task, call.is_memorable) == ("python", False)


def test_a_task_is_told_when_it_becomes_slow_and_again_only_if_far_off(box):
    session = begun(box, **ALONE, TIMEAWARE_SLOWDOWN="false")
    notes = [run(session, "make", took) for took in (20, 20, 39, 39, 45, 45, 5, 5, 5)]
    assert {place: note for place, note in enumerate(notes) if note} == {
        1: "Usually here: make 20s.",
        5: "Usually here: make 45s.",
        8: "Usually here: make 5s.",
    }


def test_a_subagent_is_told_of_a_slow_task_when_it_first_runs_it(box):
    remembered(box, "make check", 100, 100)
    session = begun(box)
    assert session.run("make check x", took=2, agent_id="a").endswith("make check 1m40s.")
    assert session.run("make check x", took=2, agent_id="a") == ""


@pytest.mark.parametrize(("command", "code"), [("", 124), (" 2>&1 | tail", 0)])
def test_a_run_that_timeout_killed_is_a_time_out_and_is_not_remembered(box, command, code):
    remembered(box, "pytest", 420, 420)
    session = begun(box, **ALONE)
    note = run(session, f"timeout 100 pytest{command}", 100.2, code=code, output="....")
    assert note == "That call timed out after 1m40s; usually 7m."
    assert session.calls()[0]["outcome"] == "timed-out" and tasks(box)["pytest"]["runs"] == 2
    run(session, f"timeout 10m pytest{command}", 420, output="9 passed in 420.0s")
    assert tasks(box)["pytest"]["runs"] == 3


def test_a_failure_in_the_first_second_and_a_nights_suspend_are_no_runs(box):
    session = begun(box, **ALONE)
    for seconds, code in (180, 0), (180, 0), (1, 2), (9 * HOUR, 0):
        run(session, "make", seconds, code=code)
    assert [tasks(box, at=session.now)["make"][key] for key in ("runs", "usually")] == [2, "3m"]
    assert [call["counts"] for call in session.calls()] == [True, True, False, False]
    assert session.calls()[-1]["duration_ms"] is None


@pytest.mark.parametrize(("slept", "note"), [(0, "; usually 20s"), (900, "")])
def test_a_suspend_that_the_system_tells_of_is_no_slowdown(slept, note):
    day = Day(interval="off", hourly=False, unattended="off")
    day.prompt(slept=50)
    for _ in range(3):
        day.call(20, "python x", took=20, slept=50)
    assert day.call(920, "python x", took=920, slept=50 + slept) == f"That call took 15m{note}."


def test_sleeping_is_waiting_and_is_taken_out_of_a_tasks_time(box):
    session = begun(box, **ALONE)
    for command in "sleep 240; tail -3 build.log", "sleep 240 && gh pr checks 5":
        assert run(session, command, 241) == ""
    run(session, "sleep 1m && pytest", 80)
    assert [call["task"] for call in session.calls()] == ["sleep", "sleep", "pytest"]
    assert {name: task["usually"] for name, task in tasks(box).items()} == {"pytest": "20s"}


@posix_only
@pytest.mark.parametrize(
    "command",
    [
        "cd app && make test",
        "cd './app/' ; make test",
        "(cd ~/../project/app && make test)",
        'cd "$HOME/../project/app" && make test',
        "cd link && make test",
        "D=app; cd $D && make test",
        "make -C app test",
        "bash -lc 'cd app && make test'",
    ],
)
def test_a_run_belongs_to_the_repository_that_it_moved_to(box, command):
    app = box.write(box.project / "app/.git/HEAD", "").parents[1]
    (box.project / "link").symlink_to(app)
    run(begun(box), command, 100)
    assert tasks(box) == {}
    assert History(str(app), settings.load(), MONDAY).usual("make test").words == "1m40s"


@pytest.mark.parametrize("forbidding", ['{"ledger": false}', '{"ledger": '])
def test_a_run_is_not_remembered_in_a_repository_that_forbids_it(box, forbidding):
    app = box.write(box.project / "app/.git/HEAD", "").parents[1]
    box.write(app / ".timeaware.json", forbidding)
    run(begun(box), "cd app && make test", 100)
    assert tasks(box) == {}
    assert History(str(app), settings.load(), MONDAY).usual("make test") is None


def test_a_failure_repeats_with_and_without_a_cd_piped_or_plain(box):
    web = box.write(box.project / "web/a", "").parent
    session, lines = begun(box), [f"compiling part {n}\n" for n in range(30)] + [TSC_FAILED]
    assert session.run(f"cd '{web}' && npm run build | tail", output="".join(lines[-10:])) == ""
    session.folder = web
    assert "(2 times)" in session.run("npm run build 2>&1 | tail -3", output="".join(lines[-3:]))
    session.run("cd web && npm run build", output="".join(lines), code=2)
    assert "(4 times)" in session.run("npm run build", output="".join(lines), code=2)


def test_a_forgotten_task_stays_forgotten_until_it_runs_again(box):
    for task in "make check", "pytest":
        remembered(box, task, 100, 100)
    assert "Did you mean make check?" in box.hook("durations", "--forget", "make chek", code=2).err
    box.hook("durations", "--forget", "make", "check")
    history = History(str(box.project), settings.load(), MONDAY)
    history.merge("make check", {"": [(MONDAY - 5, 100, False)]})
    assert list(tasks(box)) == ["pytest"] and "make" not in ClaudeSession(box).prompt()
    box.hook("durations", "--forget-all")
    history.merge("pytest", {"": [(MONDAY - 5, 100, False), (MONDAY + 5, 40, False)]})
    assert [task["usually"] for task in tasks(box).values()] == ["40s"]


def test_durations_says_which_tasks_are_told_and_how_long_a_turn_takes(box):
    session = ClaudeSession(box, **ALONE)
    for seconds in 60, 120, 600:
        session.prompt(5, str(seconds))
        run(session, "make", 59)
        session.now += seconds - 60
        run(session, "cargo fmt", 1)
        session.send("Stop")
    lines = box.hook("durations").out.splitlines()
    assert lines[1].endswith("at the start") and lines[2].endswith(" no")
    assert lines[-1] == "A turn here usually takes 2m, and seldom over 10m (3 turns)."


def test_a_git_command_that_is_slow_here_is_told_by_the_sessions_own_runs(box):
    session = begun(box, **ALONE)
    commands = ("git log -3", 1), ("git log -p | grep a", 40), ("git log -p", 50), ("ls", 50)
    notes = [run(session, command, seconds) for command, seconds in commands]
    assert notes == ["", "", "Usually here: `git log` 40s.", ""]
    assert tasks(box) == {} and "Usually" not in ClaudeSession(box, "next").prompt()


def test_a_wait_for_approval_does_not_make_git_slow():
    day = Day(interval="off", unattended="off")
    day.prompt()
    asked = calls.describe("Bash", {"command": "git status"}, duration_ms=40_000, success=True)
    asked.includes_wait = True
    assert day.event("call", 40, call=asked) == ""
    assert "`git status` 40s (one run)" in day.call(40, "git status", took=40)
