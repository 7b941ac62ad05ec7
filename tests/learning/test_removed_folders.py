"""A repository is one project, also where its worktrees have been removed."""

import json
import shutil

import pytest

from tests.support.sandbox import MONDAY
from timeaware.learning import regrouping, run
from timeaware.runtime import settings
from timeaware.runtime.handling import projects
from timeaware.runtime.store import sessions
from timeaware.ui.progress import with_progress

from .stored import forget_what_was_read, learn
from .transcripts import Claude, Codex

REMOTE = "https://example.com/acme/shop.git"


def repository(box, path="src/shop", session=True):
    folder = box.home / path
    box.make_checkout(folder)
    if session:
        Claude(box, f"in {path.replace('/', '-')}", folder, now=MONDAY - 86400).turn("true")
    return folder


def project_of(box, name):
    return sessions.Session(str(box.state), sessions.session_name(*name.split())).load().repository


def runs(folder):
    forms = projects.history(str(folder), settings.load(), MONDAY).runs("make test")
    return [run[1] for each in forms.values() for run in each]


@pytest.mark.parametrize(
    "path",
    [
        "conductor/workspaces/shop/oslo",
        "worktrees/shop/fix",
        "worktrees/shop/feature/fix",
        ".cursor/worktrees/shop/a1b",
        ".codex/worktrees/a1b2/shop",
        "src/shop.worktrees/fix",
        "src/shop-worktrees/fix",
    ],
)
def test_a_path_that_names_one_repository_counts_for_it(box, path):
    Claude(box, "s", box.home / path).turn()
    shop = repository(box)
    learn(box)
    assert (project_of(box, "claude s"), runs(shop), runs(box.home / path)) == (
        str(shop),
        [100],
        [],
    )
    assert len(box.timeaware("report", "--json").json["projects"]) == 1


@pytest.mark.parametrize(
    "path", ["src/shop-fix", "old/shop", "workspaces/shop/api", "worktrees/shop", "worktrees/a/b"]
)
def test_a_path_that_only_looks_alike_is_a_project_of_its_own(box, path):
    Claude(box, "s", box.home / path).turn()
    shop = repository(box)
    learn(box)
    assert (project_of(box, "claude s"), runs(shop)) == (str(box.home / path), [])


def test_a_name_that_another_agents_repository_has_too_is_not_placed(box):
    Claude(box, "s", gone := box.home / "worktrees/shop/fix").turn()
    repository(box)
    Codex(box, cwd=str(repository(box, "work/shop", session=False))).prompt()
    box.timeaware("learn")
    assert project_of(box, "claude s") == str(gone)


def test_workspaces_of_an_unknown_repository_are_one_project(box):
    workspaces = box.home / "conductor/workspaces/shop"
    for name in "oslo", "rome":
        Claude(box, name, workspaces / name, now=MONDAY - 86400 * len(set(name))).turn()
    learn(box)
    assert {project_of(box, f"claude {name}") for name in ("oslo", "rome")} == {str(workspaces)}


def test_a_session_in_a_subfolder_gives_its_time_and_no_run_of_the_whole_task(box):
    (repository(box) / "web").mkdir()
    Claude(box, "s", box.home / "worktrees/shop/fix/web").turn()
    learn(box)
    assert (project_of(box, "claude s"), runs(box.home / "src/shop")) == (
        str(box.home / "src/shop"),
        [],
    )


def test_what_claude_code_and_codex_record_places_any_folder(box):
    shop, gone = repository(box, session=False), str(box.home / "anywhere")
    box.git("-C", shop, "init")
    box.git("-C", shop, "remote", "add", "origin", REMOTE)
    claude = Claude(box, "s", gone)
    claude.row("worktree-state", worktreeSession={"originalCwd": str(shop), "worktreePath": gone})
    claude.turn()
    Claude(box, "in the shop", shop).turn("true", 7)
    Codex(box, "same", cwd=f"{gone}-2", git={"repository_url": REMOTE}).prompt()
    other = str(box.home / ".codex/worktrees/a1b2/shop")
    Codex(box, "other", MONDAY - 86400, cwd=other, git={"repository_url": "elsewhere"}).prompt()
    box.timeaware("learn")
    placed = [project_of(box, name) for name in ("claude s", "codex same", "codex other")]
    assert placed == [str(shop), str(shop), other]


def test_git_remembers_a_worktree_that_was_only_deleted(box):
    shop, gone = repository(box), box.home / "anywhere"
    box.git("-C", shop, "init")
    box.git("-C", shop, "commit", "--allow-empty", "-m", "first")
    box.git("-C", shop, "worktree", "add", gone)
    shutil.rmtree(gone)
    Claude(box, "s", gone).turn()
    learn(box)
    assert (project_of(box, "claude s"), runs(shop)) == (str(shop), [100])


@pytest.mark.parametrize(
    ("private", "passed_over"),
    [
        ("src/shop", {run.NOT_RECORDED: 2, run.MAY_BE_FORBIDDEN: 1}),
        ("src/diary", {run.NOT_RECORDED: 1, run.MAY_BE_FORBIDDEN: 1}),
    ],
)
def test_a_placed_folder_follows_its_own_projects_setting(box, private, passed_over):
    box.write(f"{private}/.timeaware.json", {"ledger": False})
    shop = repository(box)
    repository(box, "src/diary")
    Claude(box, "placed", box.home / "worktrees/shop/fix").turn()
    Claude(box, "unplaced", box.home / "anywhere").turn()
    assert learn(box)["passed_over"] == passed_over
    assert runs(shop) == ([] if private == "src/shop" else [100])


@pytest.mark.parametrize("ledger", [True, False])
def test_what_was_learnt_apart_moves_once_unless_the_project_forbids(box, monkeypatch, ledger):
    gone = box.home / "worktrees/shop/fix"
    earlier = Claude(box, "s", gone)
    earlier.turn()
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(regrouping, "regroup", lambda *_: None)
        run.learn(["claude"], str(box.install), None, with_progress, dry_run=False)
    earlier.path.unlink()
    shop = repository(box)
    (shop / ".timeaware.json").write_text(json.dumps({"ledger": ledger}))
    before = box.tree()
    learn(box, "--dry-run")
    assert box.tree() == before
    for _ in range(2):
        learn(box)
        forget_what_was_read(box)
    home, other = (shop, gone) if ledger else (gone, shop)
    assert (project_of(box, "claude s"), runs(home), runs(other)) == (str(home), [100], [])
