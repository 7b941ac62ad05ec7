"""The report fits one screen, answers a question, and has figures that agree."""

import pytest

from tests.learning.transcripts import Claude
from tests.runtime.claude_session import begun
from tests.support import week
from tests.support.sandbox import MONDAY, ZONE, payload, posix_only
from timeaware.runtime.base.durations import DAY, HOUR, MINUTE


@pytest.fixture(autouse=True)
def on_saturday(box, monkeypatch):
    monkeypatch.setenv("TIMEAWARE_TIMEZONE", ZONE)
    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY + 5 * DAY))
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("LINES", "24")


def work(box, folder, start, minutes, task="make"):
    session = week.Recorder(box.state, f"{folder} {start}", folder, start)
    session.event("prompt")
    session.call(task, minutes * MINUTE)
    session.save()


def report(box, *flags, code=0):
    return box.timeaware("report", *flags, code=code)


def test_thirty_projects_fit_one_screen_and_all_shows_each(box, monkeypatch):
    week.fill(box.state, [f"/src/a-project-with-a-very-long-name-{n:02}" for n in range(30)], 150)
    lines = report(box).out.splitlines()
    assert len(lines) == 23 and max(map(len, lines)) <= 80
    assert any("more projects" in line for line in lines)
    cut_name = next(line.split()[0] for line in lines if line.startswith(".."))
    (project,) = report(box, "--project", cut_name, "--json").json["projects"]
    assert project["folder"].endswith(cut_name[2:])
    everything = report(box, "--all").out
    assert everything.count("\n..") == 30 and "Mon 12-14" in everything
    monkeypatch.setenv("LINES", "60")
    assert report(box).out.count("\n..") == 30


def test_each_thing_has_its_minutes_and_project_and_trifles_are_left_out(box):
    session = begun(box)
    for command in "git push", "git push", "make":
        session.send("PermissionRequest", 1, tool_input={"command": command})
        session.run(command, 5 * MINUTE + 10, took=10)
    for _ in range(3):
        session.run("pytest", 1, took=1, code=1, output="1 failed in 1s")
    said = report(box).said
    assert "Worth mending 15m project 3 approvals (git push: 10m) PROJECT" in said
    assert report(box, "--json").json["could_save"]["repeats"]["times"] == 2
    report(box, "--html", page := box.project / "week.html")
    assert "most often git push (2)" in page.read_text() and "repeated" not in page.read_text()


def test_slow_tasks_do_not_crowd_out_a_hang(box):
    for number in range(6):
        work(box, box.project, MONDAY + number * HOUR, 40, f"make part{number}")
    hang = {"tool_input": {"command": "make e2e"}, "duration_ms": 600_000}
    begun(box).send("PostToolUseFailure.timed_out", 600, **hang)
    said = report(box).said
    assert said.count(": 1 run") == 4 and "10m project 1 hang of make e2e" in said


@pytest.mark.parametrize(
    ("held", "is_stopped", "lost"), [(600, True, 1800), (600, False, 0), (1, True, 0)]
)
def test_a_call_that_was_moved_to_the_background_and_stopped_is_a_hang(box, held, is_stopped, lost):
    session = begun(box)
    for job in "b1", "b2", "b3":
        moved = {"backgroundTaskId": job, "timedOutAfterMs": held * 1000}
        call = {"tool_input": {"command": "make e2e"}, "duration_ms": held * 1000}
        session.send("PostToolUse.timed_out", held, tool_response=moved, **call)
        if is_stopped:
            stop = {"tool_input": {"task_id": job}, "tool_response": {"task_id": job}}
            session.send("PostToolUse", 20, tool_name="TaskStop", **stop)
        else:
            done = f"<task-notification><task-id>{job}</task-id><status>completed</status>"
            session.prompt(20, done)
    assert report(box, "--json").json["could_save"]["timeouts"]["seconds"] == lost
    if lost:
        assert "Worth mending 30m project 3 hangs of make e2e PROJECT" in report(box).said


@pytest.mark.parametrize("tool", ["AskUserQuestion", "mcp__conductor__AskUserQuestion"])
def test_a_question_is_no_approval_and_no_tools_time(box, tool):
    session = begun(box)
    session.send("PermissionRequest", 0, tool_input={"command": "git push"})
    session.run("git push", 6 * MINUTE, took=0)
    question = {"tool_name": tool, "tool_input": {"questions": []}}
    if tool == "AskUserQuestion":
        session.send("PermissionRequest", 0, **question)
    took = 1 if tool == "AskUserQuestion" else 20 * MINUTE * 1000
    session.send("PostToolUse", 20 * MINUTE, duration_ms=took, **question)
    said = report(box).said
    assert "6m project 1 approval of git push" in said and "project 26m - - 6m 20m -" in said
    figures = report(box, "--json").json
    assert (figures["approval_seconds"], figures["question_seconds"]) == (1560, 1200)


def test_a_tasks_time_is_a_part_of_tools_and_the_rest_is_overlap(box):
    session = begun(box)
    job = payload("claude/PostToolUse.backgrounded")["tool_response"]
    session.send("PostToolUse", 0, tool_input={"command": "make"}, tool_response=job, duration_ms=0)
    session.run("pytest", 10 * MINUTE, took=10 * MINUTE)
    session.use("Read", "a", after=MINUTE, duration_ms=60_000)
    done = f"<task-id>{job['backgroundTaskId']}</task-id><status>completed</status>"
    session.prompt(9 * MINUTE, f"<task-notification>{done}")
    said = report(box, "--project").said
    assert "Mon 12-14 20m 9m 11m" in said and "make: " not in said
    assert "pytest 10m - 1 10m 10m make - 20m 1 20m 20m All other calls 1m" in said


def test_a_total_that_the_usual_time_does_not_explain_gives_the_longest_run(box):
    session = begun(box)
    for seconds in 3, 26 * MINUTE, 3, 3, 3:
        session.run("git push", seconds, took=seconds)
    assert "26m project git push: 5 runs, usually 3s, up to 26m" in report(box).said


@pytest.mark.parametrize(
    ("since", "words"),
    [
        ("7d", "active for 50m, against 7m a week earlier."),
        ("thursday", "active for 20m, against 3m a week earlier."),
        ("today", "active for 8m, against 12m a day earlier."),
        ("15d", "active for 57m. The records do not cover the period before."),
        ("30d", "active for 58m. There is nothing to compare with, as retention is 30d."),
    ],
)
def test_the_period_before_is_given_only_where_it_is_known(box, since, words):
    for day, minutes in {-20: 1, -7: 4, -3: 3, 0: 30, 4: 12, 5: 8}.items():
        work(box, box.project, MONDAY + day * DAY - 2 * HOUR, minutes)
    assert words in report(box, "--since", since).said
    assert (report(box, "--since", since, "--json").json["earlier"] is None) != ("against" in words)


@posix_only
def test_a_project_is_asked_for_by_its_name_or_a_folder(box):
    box.git("init", "-q")
    (box.project / "docs").mkdir()
    for folder in box.project, "/work/api", "/home/api", "D:\\src\\Shop":
        work(box, folder, MONDAY, 10)
    work(box, "/gone/old", MONDAY - 20 * DAY, 10)
    assert "work/api 10m" in report(box).said
    meant = {"docs": str(box.project), "work/api": "/work/api", "/home/api/": "/home/api"}
    for given, folder in {**meant, "shop": "D:\\src\\Shop"}.items():
        answer = report(box, "--project", given, "--json").json
        assert [each["folder"] for each in answer["projects"]] == [folder]
        assert answer["active_seconds"] == 600
    assert "No session in /gone/old since" in report(box, "--project", "old").said
    assert "2 projects match 'api'" in report(box, "--project", "api", code=2).said
    assert "Did you mean old?" in report(box, "--project", "oldd", code=2).said


def test_a_projects_tasks_fit_whatever_their_names(box):
    session, folder = begun(box), box.write(box.project / "apps/desktop/a", "").parent
    session.folder = folder
    for seconds in 20, 20, 20, 90, 90, 90:
        session.run("npm run test:integration:in-every-browser", seconds, took=seconds)
    ran = report(box, "--project")
    table = ran.out[ran.out.index("TASK") :].splitlines()
    assert max(map(len, table)) <= 80 and "in-every-browser 6m - 6 1m30s 1m30s" in ran.said


def test_one_agents_time(box):
    work(box, box.project, MONDAY, 10)
    for after, name in (0, "UserPromptSubmit"), (3 * MINUTE, "Stop"):
        box.hook("codex", stdin=payload(f"codex/{name}", cwd=str(box.project)), at=MONDAY + after)
    assert "your agents were active for 13m" in report(box).said
    assert "codex was active for 3m" in report(box, "--agent", "Codex").said
    assert "No session of pi since" in report(box, "--agent", "pi").said
    assert "Did you mean codex?" in report(box, "--agent", "codx", code=2).said


def test_a_call_in_another_repository_counts_there_in_both_figures(box):
    other = box.folder / "other"
    for folder in box.project, other:
        box.make_checkout(folder)
    begun(box).run(f"cd {other.as_posix()} && make", 10 * MINUTE, took=9 * MINUTE)
    there, here = report(box, "--json").json["projects"]
    assert (there["tool_seconds"], there["tasks"][0]["tool_seconds"]) == (540, 540)
    assert (here["active_seconds"], here["tasks"]) == (60, [])
    report(box, "--html", "week.html")


def test_a_learnt_hang_counts_where_only_the_words_tell_of_the_move(box):
    transcript = Claude(box, now=MONDAY)
    transcript.prompt(mode="bypassPermissions")
    moved = "Command did not complete within its 600s timeout and was moved to the background"
    transcript.answer(transcript.ask("make e2e"), 600, f"{moved} (ID: b1). Output is in a file.")
    transcript.answer(transcript.ask("", tool="TaskStop"), 0, toolUseResult={"task_id": "b1"})
    transcript.stop()
    assert "10m project 1 hang of make e2e" in box.timeaware("learn").said


def test_learn_ends_with_tables_that_fit(box, monkeypatch):
    for number in range(7):
        transcript = Claude(box, f"s{number}", f"/src/{'long-name-' * 9}{number}", MONDAY)
        for _ in range(3):
            transcript.turn("npm run test:integration:browser", took=1100)
    monkeypatch.setenv("COLUMNS", "110")
    lines = box.timeaware("learn").out.splitlines()
    assert max(map(len, lines)) <= 100 and any("usually 18m" in line for line in lines)
