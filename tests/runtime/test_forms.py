"""Each figure belongs to runs that are alike, and its name says which."""

import pytest

from tests.support.sandbox import MONDAY, posix_only
from timeaware.runtime import calls, settings
from timeaware.runtime.base.durations import MINUTE
from timeaware.runtime.base.values import digest
from timeaware.runtime.core import usual_time
from timeaware.runtime.handling import projects
from timeaware.runtime.store.formats.key import Key
from timeaware.runtime.store.history import History

from .claude_session import ClaudeSession, begun
from .test_history import ALONE, run, tasks

FOLDERS = "tests/unit tests/integration web apps/shop crates/api pkg/db"
THREE = {"pytest": 21 * MINUTE, "pytest tests/integration": 7 * MINUTE, "pytest tests/unit": 17}
THREE_TOLD = "Usually here: pytest 21m, `pytest tests/integration` 7m, `pytest tests/unit` 17s."


@pytest.fixture(autouse=True)
def folders(box):
    box.write(box.project / ".git/HEAD", "")
    for folder in FOLDERS.split():
        (box.project / folder).mkdir(parents=True)


def after_runs(box, lengths, times=2):
    session = begun(box, "earlier", **ALONE)
    for command, seconds in list(lengths.items()) * times:
        run(session, command, seconds)
    return ClaudeSession(box, "next", now=session.now, **ALONE)


def scope(box, command):
    call = calls.describe("Bash", {"command": command}, folder=str(box.project), success=True)
    projects.place_call(call, str(box.project))
    return call.scope


def stored_bytes(box):
    return b"".join(path.read_bytes() for path in box.state.rglob("*") if path.is_file())


SCOPES = {
    "": [
        "pytest -x .",
        "pytest --ignore tests/integration --cov web",
        "pytest hunter2",
        "cargo test --tests --release",
        "go test -race ./...",
        "go build -o web",
        "make test web=1",
        "docker build -t web .",
        "git push origin web",
        "vitest run --config vitest.config.ts",
        "ruff check ..",
    ],
    "tests/unit": [
        "pytest tests/unit",
        "uv run pytest -x ./tests/unit/ -q | tail",
        "cd tests && pytest unit",
        "npm test -- tests/unit",
        "docker compose exec web pytest tests/unit",
    ],
    "pkg/db": ["go test -race ./pkg/db/...", "go vet ./pkg/db"],
    "in web": ["cd web && npm test", "make -C web", "cd web; go test", "yarn workspace web test"],
    "in apps/shop": ["pnpm --filter @acme/shop test", "npm run build --workspace=apps/shop"],
    "in crates/api": ["cargo test -p api"],
    "on single files": [
        "pytest tests/unit/test_a.py",
        "pytest tests/unit/test_a.py::test_b[a=1]",
        "pytest tests/unit -k hunter2",
        "go test -run TestA ./pkg/db",
        "cargo test -p api --test dates",
        "cargo test parses_dates",
        "npx jest -t hunter2",
        "cd web && npx playwright test a.spec.ts:12",
        "mvn test -Dtest=Hunter2",
        "eslint a.ts b.ts",
    ],
    "in part": [
        "pytest tests/unit tests/integration",
        "pytest tests/hunter2",
        "pytest -m hunter2",
        "pytest -k 'not slow'",
        "cargo test -p hunter2",
    ],
}


@pytest.mark.parametrize(
    ("command", "name"), [(each, name) for name in SCOPES for each in SCOPES[name]]
)
def test_a_form_is_named_for_what_it_runs(box, command, name):
    assert scope(box, command) == name


@posix_only
def test_only_a_plain_folder_inside_the_project_is_a_name(box):
    (box.project / "tests/say `this`").mkdir()
    (box.folder / "hunter2").mkdir()
    (box.project / "link").symlink_to(box.folder / "hunter2")
    assert scope(box, "pytest 'tests/say `this`'") == "in part"
    assert scope(box, "pytest ../hunter2") == scope(box, "pytest link") == ""


def test_three_forms_get_three_figures_and_the_same_ones_everywhere(box, monkeypatch):
    session = after_runs(box, THREE)
    assert session.prompt().endswith(THREE_TOLD)
    unit = {"command": "pytest tests/unit -x"}
    timed_out = session.send("PostToolUseFailure.timed_out", 1, tool_input=unit, duration_ms=120e3)
    assert timed_out == "That call timed out after 2m; usually 17s."
    assert run(session, "pytest tests/unit", 100) == "That call took 1m40s; usually 17s."
    listed = tasks(box, at=session.now)["pytest"]
    assert [(form["name"], form["usually"]) for form in listed["forms"]] == [
        ("pytest", "21m"),
        ("pytest tests/integration", "7m"),
        ("pytest tests/unit", "17s"),
    ]
    lines = box.hook("durations", at=session.now).out.splitlines()
    assert lines[3].split()[:4] == ["pytest", "tests/unit", "3", "17s"]
    monkeypatch.setenv("TIMEAWARE_NOW", str(session.now))
    (reported,) = box.timeaware("report", "--json").json["projects"][0]["tasks"]
    assert reported["usually"] == listed["usually"] == "21m"


@pytest.mark.parametrize(
    ("command", "after", "words"),
    [
        ("pytest tests/unit", 100, "overdue: pytest tests/unit, 1m40s, usually 17s"),
        ("pytest", 20 * MINUTE, "pytest, 20m of usually 21m"),
        ("pytest tests", 20 * MINUTE, "pytest, 20m"),
        ("pytest tests", 45 * MINUTE, "overdue: pytest, 45m"),
    ],
)
def test_a_running_call_is_held_to_its_own_form(box, monkeypatch, command, after, words):
    now = after_runs(box, THREE).now
    about = {"v": 1, "session": "s", "folder": str(box.project), "tells_running": True}
    call = {"id": "a", "call": {"tool": "bash", "args": {"command": command}}}
    for event in {"kind": "prompt", "human": True}, {"kind": "running", **call}:
        box.hook("shim", "pi", stdin=about | event, at=now + 1)
    monkeypatch.setenv("TIMEAWARE_NOW", str(now + 1 + after))
    rows = box.timeaware("sessions", "--json").json["sessions"]
    assert [row["words"] for row in rows if row["agent"] == "pi"] == [words]


def test_a_deadline_says_which_form_still_fits(box):
    session = after_runs(box, {"pytest tests/": 7 * MINUTE, "pytest tests/test_a.py::test_b": 2})
    session.environ["TIMEAWARE_DEADLINE"] = "5m"
    told = "`pytest tests` usually takes 7m. Still fits: pytest on single files 2s."
    assert told in session.prompt()


def test_forms_that_take_as_long_as_the_whole_task_are_not_told_apart(box):
    session = after_runs(box, {"pytest": 400, "pytest tests": 420, "ruff check . && pytest": 440})
    assert session.prompt().endswith("Usually here: pytest 7m.")


def test_a_new_part_is_not_given_the_whole_tasks_figure(box):
    session = after_runs(box, {"pytest": 21 * MINUTE})
    session.prompt()
    unit = {"command": "pytest tests/unit"}
    timed_out = session.send("PostToolUseFailure.timed_out", 1, tool_input=unit, duration_ms=120e3)
    assert timed_out == "That call timed out after 2m."
    assert (
        run(session, "pytest tests/unit", 17) == "Usually here: `pytest tests/unit` 17s (one run)."
    )


def test_a_command_that_is_unlike_its_scope_has_its_own_figure():
    quick = {f"{n} on single files": [(n, 2, False)] for n in range(5, 10)}
    forms = {"slow on single files": [(0, 60, False), (1, 60, False)], **quick}
    assert usual_time.of_form("pytest", forms, "slow on single files").words == "1m"
    other = usual_time.of_form("pytest", forms, "new on single files")
    assert other.words == "2s" and not other.is_exceeded_by(90) and other.is_exceeded_by(91)


def test_many_runs_of_single_files_and_folders_do_not_push_the_suite_out(box):
    history = History(str(box.project), settings.load(), MONDAY)
    history.add("pytest", "suite tests", (MONDAY - 900, 420, False))
    for number in range(60):
        history.add("pytest", f"{number} on single files", (MONDAY - 800 + number, 2, False))
        history.add("pytest", f"{number} tests/{number}", (MONDAY - 800 + number, 2, False))
    assert history.usual("pytest").name == "pytest tests" and len(history.runs("pytest")) == 51


@pytest.mark.parametrize(
    ("command", "seconds", "output", "times"),
    [
        ("pytest 2>&1 | tail -20", 0.4, "ImportError: no module named a\n", 5),
        ("pytest 2>&1 | tail -20", 4, "ImportError: no module named a\n", 3),
        ("pytest -v 2>&1 | head -20", 2, "test_a.py::test_b PASSED\n" * 20, 2),
        ("pytest -v 2>&1 | head -20", 150, "test_a.py::test_b PASSED\n" * 20, 3),
    ],
    ids=["broke at once", "broke soon", "cut off soon", "cut off late"],
)
def test_a_run_that_did_not_do_the_work_does_not_count(box, command, seconds, output, times):
    session = after_runs(box, {"pytest": 7 * MINUTE}, times=3)
    for _ in range(times):
        run(session, command, seconds, output=output)
    assert [tasks(box, at=session.now)["pytest"][key] for key in ("runs", "usually")] == [3, "7m"]


def stored_by_release_0_3(box, lengths):
    """It kept a hash of each form's arguments, and no name."""
    Key(str(box.state)).create_if_missing()
    history = History(str(box.project), settings.load(), MONDAY)
    for command, seconds in list(lengths.items()) * 3:
        arguments = command.split()[1:]
        form = digest(repr(arguments)) if arguments else ""
        history.merge("pytest", {form: [(MONDAY - 9000 + n, seconds, False) for n in range(3)]})


def test_forms_from_before_they_had_names_get_them_at_their_next_run(box):
    stored_by_release_0_3(box, THREE)
    session = ClaudeSession(box, **ALONE)
    assert session.prompt().endswith("Usually here: pytest 21m.")
    assert run(session, "pytest tests/unit", 17) == "Usually here: `pytest tests/unit` 17s."
    assert [
        (form["name"], form["runs"], form["told"]) for form in tasks(box)["pytest"]["forms"]
    ] == [
        ("pytest", 3, "first"),
        ("pytest in other forms", 3, None),
        ("pytest tests/unit", 4, "first"),
    ]


@pytest.mark.parametrize(("unit", "told"), [(400, "Usually here: pytest 7m."), (17, "Real time.")])
def test_forms_with_no_name_stand_for_the_task_only_if_they_agree(box, unit, told):
    stored_by_release_0_3(box, {"pytest tests/": 420, "pytest tests/unit": unit})
    assert ClaudeSession(box).prompt().endswith(told)


@pytest.mark.parametrize("name", ["hunter2", "tests/hunter2/", "pytest tests/hunter2"])
def test_an_erased_folder_is_gone_and_is_not_stored_again(box, name):
    (box.project / "tests/hunter2").mkdir()
    session = after_runs(box, {"pytest": 420, "pytest tests/hunter2": 40})
    hidden = {"command": "pytest tests/hunter2"}
    session.send("PostToolUse.timed_out", 120, tool_input=hidden, duration_ms=120e3)
    assert "hunter2" in ClaudeSession(box, "third", now=session.now).prompt()
    box.hook("durations", "--erase", name)
    assert b"hunter2" not in stored_bytes(box) and tasks(box)["pytest"]["usually"] == "7m"
    session.send("UserPromptSubmit.task_completed", 1)
    run(session, "pytest tests/hunter2", 40)
    session.send("PostToolUseFailure.timed_out", 1, tool_input=hidden)
    assert b"hunter2" not in stored_bytes(box)


@pytest.mark.parametrize("where", [".", "hunter2"])
def test_no_folder_is_stored_where_the_ledger_is_off(box, where):
    (box.project / "hunter2/tests").mkdir(parents=True)
    box.write(box.project / where / ".git/HEAD", "")
    box.write(box.project / where / ".timeaware.json", {"ledger": False})
    session, command = begun(box), "pytest hunter2/tests"
    run(session, command, 100)
    session.send("PostToolUse.timed_out", 120, tool_input={"command": command}, duration_ms=120e3)
    assert b"hunter2" not in stored_bytes(box)
