"""Nothing of a project or a session with `ledger` off is recorded, by any road."""

import json
import random

import pytest

from tests.learning import stored, transcripts
from tests.runtime.claude_session import begun
from tests.support.sandbox import MONDAY
from timeaware.runtime import settings
from timeaware.runtime.handling.permission import Permission

NAMES = ("acme-deploy", "acme-plan")


@pytest.fixture(autouse=True)
def monday(monkeypatch):
    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY))


@pytest.fixture(params=["checkout", "plain folder", "part of a checkout"])
def client(request, box):
    folder = box.project / "client"
    box.write(folder / ".timeaware.json", {"ledger": False})
    box.write(folder / "docs/acme-plan.md", "a plan")
    if request.param == "part of a checkout":
        box.make_checkout(box.project)
    if request.param == "checkout":
        box.make_checkout(folder)
    return folder


def leaks(box):
    files = (path for path in box.state.rglob("*") if path.is_file())
    return [
        path.name for path in files if any(name.encode() in path.read_bytes() for name in NAMES)
    ]


def repository_with_a_worktree(box, team):
    shop, worktree = box.home / "src/shop", box.home / "worktrees/fix"
    box.git("init", "-q", shop)
    box.git("-C", shop, "commit", "-qm", "first", "--allow-empty")
    box.git("-C", shop, "worktree", "add", "-q", worktree)
    box.write(shop / ".timeaware.json", team)
    return shop, worktree


def test_a_folders_answer_does_not_depend_on_what_was_asked_before(box):
    shop, worktree = repository_with_a_worktree(box, {"ledger": False})
    box.write(box.home / "src/open/client/.timeaware.json", {"ledger": False})
    box.write(box.home / ".timeaware.json", {"ledger": False})  # A home is no project.
    (shop / "docs").mkdir()
    (box.home / "src/open/link").symlink_to(shop / "docs")
    allowed = {
        **dict.fromkeys((shop, shop / "a/b", worktree, worktree / "a"), False),
        **{box.home / "src/open" / name: False for name in ("client", "client/a", "link/a")},
        **{box.home / name: True for name in ("", "src", "src/open", "src/open/a", "worktrees")},
    }
    for seed in range(20):
        permission = Permission("claude", str(box.install), settings.load())
        order = random.Random(seed).sample(list(allowed), len(allowed))
        assert {folder: permission.in_folder(str(folder)) for folder in order} == allowed


def test_a_session_that_moves_in_leaves_nothing_of_it_and_goes_on_afterwards(box, client):
    session = begun(box)
    session.folder = client
    assert "That call took 5m" in session.run("make acme-deploy", 300, took=300)
    session.use("Write", "docs/acme-plan.md")
    session.folder = box.project
    session.run("make test", took=40)
    assert not leaks(box)
    assert [row["task"] for row in box.rows()] == ["make test"]


@pytest.mark.parametrize(
    "command",
    [
        "cd client && make acme-deploy",
        "make -C client acme-deploy",
        "cd client/docs && ./acme-deploy.sh; cd ../..; make test",
        "(cd client && npm run acme-deploy:watch)",
        "./client/acme-deploy.sh",
        "timeout 600 client/acme-deploy.sh | tail",
        "make -Cclient acme-deploy",
        "make -f client/Makefile acme-deploy",
        "gradle -p client acme-deploy",
        "uv run --directory=client acme-deploy",
    ],
)
def test_a_command_that_goes_there_is_not_recorded(box, client, command):
    begun(box).run(command, took=40)
    assert not leaks(box) and not box.rows()


@pytest.mark.parametrize("tool", ["Read", "Write"])
def test_a_file_there_is_not_recorded_from_outside(box, client, tool):
    begun(box).use(tool, "client/docs/acme-plan.md")
    assert not leaks(box) and not box.rows()


def test_a_job_there_is_not_recorded_when_it_ends(box, client):
    session = begun(box)
    command = {"command": "cd client && make acme-deploy"}
    session.send("PostToolUse", 1, tool_input=command, tool_response={"backgroundTaskId": "j"})
    told = "<task-notification><task-id>j</task-id><status>completed</status>"
    assert "a command took 5m" in session.prompt(300, told)
    assert not leaks(box) and not box.rows("call_end")


def test_learn_leaves_out_what_a_past_session_did_there(box, client):
    past = transcripts.Claude(box)
    past.turn("cd client && make acme-deploy")
    past.turn("make test")
    stored.learn(box)
    assert not leaks(box) and [row["task"] for row in stored.rows(box)] == ["make test"]


def test_a_worktree_obeys_a_file_that_its_repository_has_not_committed(box):
    _, worktree = repository_with_a_worktree(box, {"ledger": False})
    begun(box, folder=worktree).run("make test", took=40)
    assert not box.rows(None) and not (box.state / "projects").exists()


@pytest.mark.parametrize("ledger", [True, False])
def test_a_removed_worktree_is_learnt_only_if_no_project_turns_the_ledger_off(box, ledger):
    shop, worktree = repository_with_a_worktree(box, {} if ledger else {"ledger": False})
    transcripts.Claude(box, "in the worktree", worktree).turn()
    transcripts.Claude(box, "later", shop, now=MONDAY - 86400).turn()
    box.git("-C", shop, "worktree", "remove", worktree)
    assert stored.learn(box)["sessions"] == (2 if ledger else 0)


def test_a_removed_worktree_beside_such_a_project_is_not_learnt(box):
    box.write("src/shop/.timeaware.json", {"ledger": False})
    transcripts.Claude(box, folder=box.home / "src/shop-fix").turn()
    assert stored.learn(box)["sessions"] == 0


@pytest.mark.parametrize("variable", ["TIMEAWARE_LEDGER", "TIMEAWARE_ENABLED"])
def test_a_session_that_ran_unrecorded_is_never_learnt(box, variable):
    for name in "private", "other":
        transcripts.Claude(box, name).turn()
    begun(box, "private", now=MONDAY - 3 * 86400, **{variable: "false"})
    for path in box.state.glob("sessions/*"):  # As retention would.
        path.unlink()
    result = stored.learn(box)
    assert {row["session"] for row in stored.rows(box)} == {"other"}
    assert sum(result["passed_over"].values()) == 1


def test_nor_is_one_that_ran_so_with_an_earlier_release(box):
    transcripts.Claude(box).turn()
    begun(box, now=MONDAY - 3 * 86400, TIMEAWARE_LEDGER="false")
    (path,) = box.state.glob("sessions/*.json")
    state = json.loads(path.read_text())
    path.write_text(
        json.dumps({k: v for k, v in state.items() if k not in ("checksum", "is_keyed")})
    )
    for newer in [*box.state.glob("unrecorded/*"), box.state / "upkeep"]:
        newer.unlink()
    assert stored.learn(box)["sessions"] == 0


def test_a_session_that_a_slip_kept_silent_may_be_learnt(box):
    transcripts.Claude(box).turn()
    broken = box.write(".config/timeaware/config.json", "{,}")
    begun(box, now=MONDAY - 3 * 86400)
    broken.unlink()
    assert stored.learn(box)["sessions"] == 1


@pytest.mark.parametrize("variable", ["TIMEAWARE_LEDGER", "TIMEAWARE_ENABLED"])
def test_a_slip_in_another_setting_does_not_let_such_a_session_be_learnt(box, variable):
    transcripts.Claude(box).turn()
    box.configure(gap="soon")
    begun(box, now=MONDAY - 3 * 86400, **{variable: "false"})
    assert stored.learn(box)["sessions"] == 0
