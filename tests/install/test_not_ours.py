"""A file or a value is ours only if we made it, whatever its name or folder."""

import itertools
import json

import pytest

from tests.support.sandbox import posix_only
from timeaware.install.agents import manifest
from timeaware.runtime.settings import LARGEST_FILE

from .places import Place, give_edits

SKILL = ".claude/skills/timeaware/SKILL.md"


@pytest.mark.parametrize(
    ("agent", "config"),
    [("claude", ".claude/settings.json"), ("copilot", ".github/hooks/timeaware.json")],
)
@pytest.mark.parametrize("content", ["{}", ""])
def test_an_empty_config_with_our_name_in_its_path(box, monkeypatch, agent, config, content):
    box.write(box.folder / "timeaware" / config, content)
    monkeypatch.chdir(box.folder / "timeaware")
    original = box.tree(without_records=True)
    place = Place(box, agent, "project")
    place.setup(), place.uninstall()
    assert box.tree(without_records=True) == original


def test_an_empty_folder_with_our_name_stays(box):
    (box.home / SKILL).parent.mkdir(parents=True)
    original = box.tree()
    Place(box, "claude").setup(), Place(box, "claude").uninstall("--purge")
    assert box.tree() == original


def test_purge_leaves_what_is_not_ours_in_a_state_folder(box):
    for name in "errors.log", "upkeep", "sessions/notes.json", "agents/mine.fired":
        box.write(box.folder / "shared" / name, "mine")
    original = box.tree()
    Place(box, "claude").setup("--set", f"state_dir={box.folder / 'shared'}")
    Place(box, "claude").uninstall("--purge")
    assert box.tree() == original


@posix_only
@pytest.mark.parametrize(
    ("agent", "link", "target"),
    [
        ("claude", SKILL, "empty.md"),
        ("claude", SKILL, ".git/hooks/pre-commit"),
        ("claude", ".claude/settings.json", ".git/info/exclude"),
        ("copilot", ".github/hooks/timeaware.json", "empty.json"),
    ],
)
def test_a_link_to_a_foreign_file_is_refused_by_name(box, agent, link, target):
    target = box.write(box.project / target, "")
    (box.project / link).parent.mkdir(parents=True)
    (box.project / link).symlink_to(target)
    original, place = box.tree(), Place(box, agent, "project")
    assert str(target) in place.setup("--force", code=1).said
    place.uninstall("--force")
    assert box.tree() == original


@pytest.mark.sweep
@pytest.mark.parametrize("original", [None, "", "hooks = {}\n", "[hooks.state]\n", 'model = "x"'])
def test_what_two_scopes_add_to_one_file_comes_out_in_either_order(box, original):
    if original is not None:
        box.write(".codex/config.toml", original)
    before = box.tree(without_records=True)
    orders = list(itertools.permutations(["user", "project"]))
    for going_in, coming_out in itertools.product(orders, orders):
        for scope in going_in:
            Place(box, "codex", scope).setup()
        for scope in coming_out:
            Place(box, "codex", scope).uninstall()
        assert box.tree(without_records=True) == before, (going_in, coming_out)


def test_a_config_just_under_the_limit_can_be_undone(box):
    original = json.dumps({"note": "x" * (LARGEST_FILE - 20)})
    path, place = box.write(".claude/settings.json", original), Place(box, "claude")
    place.setup()
    assert path.stat().st_size > LARGEST_FILE and place.state() == "current"
    place.uninstall()
    assert path.read_text() == original


@posix_only
@pytest.mark.parametrize(("scope", "mode"), [("user", 0o600), ("project", 0o644)])
def test_a_new_config_is_private_unless_it_is_to_be_committed(box, scope, mode):
    place = Place(box, "codex", scope)
    place.setup()
    assert (place.folder / "hooks.json").stat().st_mode & 0o777 == mode
    assert (box.home / ".codex/config.toml").stat().st_mode & 0o777 == 0o600


@pytest.fixture
def status_line(box, monkeypatch):
    """Claude Code, with a `setting` edit on a key that people use too."""
    edit = manifest.KINDS["setting"](["settings.json"], "json", ["statusLine"], {"padding": 0})
    claude = manifest.load("claude")
    give_edits(monkeypatch, "claude", [*claude.edit, edit])
    return Place(box, "claude")


@pytest.mark.parametrize(
    "original",
    ["{}", '{"statusLine": null}', '{"statusLine": "mine"}', '{"statusLine": {"padding": 0}}'],
)
def test_a_setting_is_taken_out_only_if_we_set_it(box, status_line, original):
    path = box.write(".claude/settings.json", original)
    status_line.setup()
    expected = json.loads(original).get("statusLine") or {"padding": 0}
    assert json.loads(path.read_text())["statusLine"] == expected
    status_line.uninstall()
    assert path.read_text() == original


def test_a_setting_that_was_changed_since_is_the_users(box, status_line):
    status_line.setup()
    path = status_line.folder / "settings.json"
    path.write_text(path.read_text().replace('"padding": 0', '"padding": 2'))
    status_line.uninstall()
    assert json.loads(path.read_text()) == {"statusLine": {"padding": 2}}
