"""Links, modes, read-only files, races and upgrades."""

import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.sandbox import MONDAY, REPOSITORY, payload, posix_only
from timeaware.install import apply
from timeaware.install.planning import plan
from timeaware.install.request import Request
from timeaware.runtime.base.durations import DAY

from .places import Place

SETTINGS = ".claude/settings.json"


@posix_only
@pytest.mark.parametrize("linked", [".claude", SETTINGS])
def test_a_link_stays_a_link_and_the_mode_is_kept(box, linked):
    box.write(SETTINGS, {"model": "x"}).chmod(0o640)
    (box.home / linked).rename(box.folder / "dotfile")
    (box.home / linked).symlink_to(box.folder / "dotfile")
    original = box.tree(without_records=True)
    Place(box, "claude").setup()
    assert (box.home / linked).is_symlink()
    assert (box.home / SETTINGS).stat().st_mode & 0o777 == 0o640
    Place(box, "claude").uninstall()
    assert box.tree(without_records=True) == original


@pytest.mark.tools
def test_root_keeps_a_files_owner_and_stays_out_of_another_users_home(box):
    path = box.write(box.project / SETTINGS, {"model": "x"})
    os.chown(path, 4242, 4243)
    Place(box, "claude", "project").setup()
    assert (path.stat().st_uid, path.stat().st_gid) == (4242, 4243)
    os.chown(box.home, 65534, 65534)
    before = box.tree()
    assert "sudo -Hu nobody" in Place(box, "claude").setup(code=1).said
    assert "sudo -Hu nobody" in box.timeaware("config", "gap", "1h", code=1).said
    assert box.tree() == before


@posix_only
@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda path: path.chmod(0o444), "is read-only"),
        (lambda path: path.parent.chmod(0o555), "read-only folder"),
        (lambda path: os.link(path, path.with_name("twin")), "hard link"),
    ],
    ids=["file", "folder", "hard link"],
)
def test_an_unwritable_file_is_refused_with_the_snippet_and_the_others_go_on(box, spoil, said):
    path = box.write(SETTINGS, {"env": {"KEY": "hunter2"}})
    original = path.read_bytes()
    spoil(path)
    ran = box.timeaware("setup", "claude", "pi", "--yes", code=1)
    assert said in ran.said and "hunter2" not in ran.said
    (exported,) = box.timeaware("export", "claude", "--json").agent("claude")["configs"]
    assert " ".join(exported["text"].split()) in ran.said
    assert path.read_bytes() == original
    assert Place(box, "pi").state() == "current"


def test_a_package_managed_config_works_once_the_snippet_is_in(box):
    box.write(Place(box, "hermes").folder / ".managed", "")
    assert "plugins: enabled: - timeaware" in Place(box, "hermes").setup(code=1).said
    box.write(Place(box, "hermes").folder / "config.yaml", "plugins: {enabled: [timeaware]}\n")
    Place(box, "hermes").setup()


@posix_only
@pytest.mark.parametrize(
    "make",
    [os.mkdir, lambda path: os.mkfifo(path), lambda path: os.symlink(path, path)],
    ids=["folder", "pipe", "loop"],
)
def test_what_is_no_file_is_refused(box, make):
    (box.home / ".claude").mkdir()
    make(box.home / SETTINGS)
    assert "settings.json" in Place(box, "claude").setup(code=1).said


def test_a_file_over_the_limit_is_refused_by_name(box):
    box.write(SETTINGS, " " * (8 * 2**20 + 1))
    assert "settings.json: is over the limit of 8 MiB" in Place(box, "claude").setup(code=1).said


@posix_only
@pytest.mark.parametrize("scope", ["project", "system"])
def test_a_link_out_of_the_project_or_root_is_refused(box, scope):
    place = Place(box, "claude", scope)
    place.folder.parent.mkdir(parents=True, exist_ok=True)
    place.folder.symlink_to(box.home)
    assert "outside" in place.setup(code=1).said
    assert list(box.home.iterdir()) == []


def test_a_file_that_changed_after_the_plan_is_not_overwritten(box):
    path = box.write(SETTINGS, {"model": "x"})
    planned = plan.setup(Request(Place(box, "claude").target, ["claude"]))
    path.write_text('{"model": "y"}')
    assert "changed after the plan" in apply.apply(planned).agents[0].error.problem
    assert path.read_text() == '{"model": "y"}'


def test_eight_setups_at_once_end_in_one_install(box):
    place = Place(box, "codex").seed()
    original = box.tree(place.folder)
    command = box.command("setup", "codex", "--trust", "--yes")
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(box.run, [command] * 8))
    assert len(place.entries()) == 7
    assert len(list(box.records.glob("backups/*.bak"))) == 1
    place.uninstall()
    assert box.tree(place.folder) == original


def test_no_output_shows_a_key(box):
    box.write(
        SETTINGS, '{"env":{"KEY":"hunter2"},"hooks":{"Stop":[{"hooks":[{"command":"x hunter2"}]}]}}'
    )
    box.write(".codex/config.toml", 'token = "hunter2"')
    box.write(
        Place(box, "hermes").folder / "config.yaml", "plugins: {key: hunter2, enabled: [hunter2]}"
    )
    box.write(".openclaw/openclaw.json", "{key: 'hunter2'")
    for command in "setup --trust", "uninstall":
        for flags in "--dry-run", "--dry-run --json", "--yes":
            said = box.timeaware(*command.split(), *flags.split(), code=None).said
            assert "settings.json" in said and "hunter2" not in said


@posix_only
def test_an_upgrade_fails_no_running_hook_and_loses_no_trust(box):
    def older_setup(version):
        older = box.folder / version
        for part in "src", "platforms", "templates":
            shutil.copytree(REPOSITORY / part, older / part)
        for changed in "src/timeaware/runtime/__init__.py", "templates/skill/SKILL.md":
            with (older / changed).open("a") as file:
                file.write(f"# {version}\n")
        box.spawn("setup", "codex", "--yes", "--trust", environ={"PYTHONPATH": older / "src"})

    def fire():
        while not done.is_set():
            sent = payload("codex/UserPromptSubmit", session_id=f"s{len(answers)}")
            answers.append(box.run(["sh", box.launcher, "codex"], sent, code=None).out)

    place, answers, done = Place(box, "codex"), [], threading.Event()
    older_setup("oldest"), older_setup("older")
    config = (place.folder / "config.toml").read_bytes()
    assert place.state() == "outdated"
    hooks = threading.Thread(target=fire)
    hooks.start()
    box.spawn("setup", "--yes")
    done.set(), hooks.join()
    assert answers and all("Real time" in answer for answer in answers)
    assert place.state() == "current" and (place.folder / "config.toml").read_bytes() == config
    assert len(list(box.install.glob("runtime-*"))) == 2


@posix_only
@pytest.mark.parametrize("reinstalled", [True, False])
def test_a_reinstall_invents_no_gap_and_an_upgrade_loses_none(box, reinstalled):
    def prompt(at):
        return box.run(
            ["sh", box.launcher, "claude"],
            payload("claude/UserPromptSubmit"),
            environ={"TIMEAWARE_NOW": at},
        ).out

    box.timeaware("setup", "claude", "pi", "--yes")
    prompt(MONDAY)
    if reinstalled:
        box.timeaware("uninstall", "claude", "--yes")
    box.launcher.unlink()
    box.timeaware("setup", "claude", "--yes")
    box.timeaware("setup", "claude", "--scope", "project", "--yes")
    assert ("since" in prompt(MONDAY + DAY)) != reinstalled


def test_what_a_user_added_to_our_entry_stays_and_is_never_shown(box):
    place = Place(box, "copilot")
    place.setup()
    path = place.folder / "hooks/timeaware.json"
    path.write_text(
        path.read_text().replace('"timeoutSec"', '"env": {"A": "hunter2"}, "timeoutSec"')
    )
    assert place.state() == "current"
    diff = place.uninstall("--dry-run").out
    assert '"env": {"A": "..."}' in diff and "hunter2" not in diff


@posix_only
def test_status_needs_no_right_to_write(box):
    place = Place(box, "claude", "system")
    place.setup()
    (place.target.install / "timeaware-hook").write_text("old")
    place.target.install.chmod(0o555)
    assert place.state() == "outdated"
