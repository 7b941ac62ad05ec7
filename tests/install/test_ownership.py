"""Uninstall takes what is ours, wherever it has ended up, and nothing else."""

import json
import shutil

import pytest
import tomli
import yaml

from tests.support.sandbox import posix_only

from .places import Place

THEIRS = {"type": "command", "command": "./theirs.sh", "timeout": 9}
LAUNCHER = "$HOME/.local/share/timeaware/timeaware-hook"


def change(path, edit):
    content = json.loads(path.read_bytes())
    edit(content)
    path.write_text(json.dumps(content, indent=3, sort_keys=True))


def test_after_the_agent_reformats_the_file_and_a_hook_joins_our_group(box):
    place = Place(box, "claude")
    path = box.write(".claude/settings.json", '{"model":"x"}')
    place.setup()
    change(path, lambda content: content["hooks"]["Stop"][0]["hooks"].append(THEIRS))
    assert place.state() == "current"
    place.uninstall()
    assert path.read_text() == json.dumps(
        {"hooks": {"Stop": [{"hooks": [THEIRS]}]}, "model": "x"}, indent=3, sort_keys=True
    )


@pytest.mark.parametrize(
    "original", ["plugins:\n  enabled: ~\n", "model: x\n", "plugins: {enabled: [a]}\n"]
)
def test_after_hermes_rewrites_its_yaml(box, original):
    path = box.write(Place(box, "hermes").folder / "config.yaml", original)
    Place(box, "hermes").setup()
    path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text())))
    Place(box, "hermes").uninstall()
    assert yaml.safe_load(path.read_text()) == yaml.safe_load(original)


@pytest.mark.parametrize(
    "command",
    [
        f'echo "{LAUNCHER}" claude',
        f'sh "{LAUNCHER}" claude 2>/dev/null || true; ./mine.sh',
        f'sh "{LAUNCHER}" ledger --count >> calls.log',
        f'sh "{LAUNCHER}-mine" claude',
        f'sh "{LAUNCHER}" ledger',
        "/opt/mine/timeaware-hook claude",
    ],
)
def test_a_hook_that_only_looks_like_ours_is_left(box, command):
    path = box.write(
        ".claude/settings.json",
        {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}},
    )
    original = path.read_bytes()
    Place(box, "claude").setup()
    assert json.dumps(command) in path.read_text()
    Place(box, "claude").uninstall()
    assert path.read_bytes() == original


@pytest.mark.parametrize(
    "command",
    [
        f'sh "{LAUNCHER}" claude 2>/dev/null || true',
        "~/.local/share/timeaware/timeaware-hook codex",
        "C:/Users/JOSE~1/.local/share/timeaware/timeaware-hook.cmd codex",
        'D:/"Jo O\'Neil"/.local/share/timeaware/timeaware-hook.cmd codex',
    ],
)
def test_another_spelling_of_ours_is_updated_in_place_and_a_second_is_dropped(box, command):
    ours = {"hooks": [{"type": "command", "command": command}]}
    path = box.write(".codex/hooks.json", {"hooks": {"Stop": [ours, {"hooks": [THEIRS]}, ours]}})
    place = Place(box, "codex")
    place.setup()
    groups = json.loads(path.read_text())["hooks"]["Stop"]
    assert [group["hooks"][0]["timeout"] for group in groups] == [5, 9]
    place.uninstall()
    assert json.loads(path.read_text()) == {"hooks": {"Stop": [{"hooks": []}, {"hooks": [THEIRS]}]}}
    place.setup()
    assert ("hooks", "Stop", 0, "hooks", 0) in place.entries()


def test_a_stale_trust_at_our_position_comes_back(box):
    key = json.dumps(f"{box.home / '.codex/hooks.json'}:stop:0:0")
    original = f"[hooks.state.{key}]\ntrusted_hash = 'sha256:old'\n"
    path = box.write(".codex/config.toml", original)
    Place(box, "codex").setup()
    assert "sha256:old" not in path.read_text()
    Place(box, "codex").uninstall()
    assert path.read_text() == original


def test_an_edited_file_is_kept_and_reported_unless_forced(box):
    place = Place(box, "pi")
    place.setup()
    path = place.folder / "extensions/timeaware.js"
    edited = path.read_bytes() + b"// mine\n"
    path.write_bytes(edited)
    assert "--force" in place.setup(code=1).said
    assert "kept, since it has been edited" in place.uninstall().said
    assert path.read_bytes() == edited
    place.uninstall("--force")
    assert not path.exists()
    assert [copy.read_bytes() for copy in box.records.glob("backups/*.bak")] == [edited]


def test_a_strangers_file_at_our_path_is_never_deleted(box):
    path = box.write(".claude/skills/timeaware/SKILL.md", "my own skill")
    Place(box, "claude").setup(code=1)
    Place(box, "claude").uninstall("--force")
    assert path.read_text() == "my own skill"


def test_a_committed_file_with_other_line_endings_is_still_ours(box):
    place = Place(box, "pi", "project")
    place.setup()
    path = place.folder / "extensions/timeaware.js"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert place.state() == "current"
    place.uninstall()
    assert not path.exists()


@posix_only
def test_a_skill_in_a_shared_folder_goes_with_its_last_user(box):
    shared = box.write(".agents/skills/theirs/SKILL.md", "theirs").parents[1]
    for folder in ".claude", ".codex":
        (box.home / folder).mkdir()
        (box.home / folder / "skills").symlink_to(shared)
    box.timeaware("setup", "--yes")
    box.timeaware("uninstall", "claude", "--yes")
    assert (shared / "timeaware/SKILL.md").exists()
    box.timeaware("uninstall", "codex", "--yes")
    assert [path.name for path in shared.iterdir()] == ["theirs"]


@posix_only
def test_two_homes_share_dotfiles_and_each_has_its_own_runtime_and_trust(box):
    shared = [
        box.write(box.folder / "dotfiles" / name, "") for name in ("hooks.json", "config.toml")
    ]
    for home in "laptop", "desktop":
        box.move_home(home)
        (box.home / ".codex").mkdir()
        for path in shared:
            (box.home / ".codex" / path.name).symlink_to(path)
        Place(box, "codex").setup()
        assert box.launcher.exists() and len(Place(box, "codex").entries()) == 7
    box.move_home("laptop")
    assert Place(box, "codex").state() == "current"
    Place(box, "codex").uninstall()
    left = tomli.loads(shared[1].read_text())["hooks"]["state"]
    assert len(left) == 7 and all("desktop" in key for key in left)


def test_the_runtime_stays_until_its_last_user_goes(box):
    user, project = Place(box, "claude"), Place(box, "pi", "project")
    user.setup(), project.setup()
    shutil.rmtree(box.records)
    user.uninstall()
    assert box.launcher.exists()
    project.uninstall()
    assert not box.install.exists()


@pytest.mark.parametrize("receipt", ["{", '{"homes": [1], "undo": {"a": 2}}', '{"homes": 3}'])
def test_a_damaged_receipt_is_only_a_lost_hint(box, receipt):
    path = box.write(".claude/settings.json", {"model": "x"})
    original = path.read_bytes()
    Place(box, "claude").setup()
    box.write(box.records / "receipts/claude.user.json", receipt)
    Place(box, "claude").uninstall()
    assert path.read_bytes() == original


def test_a_newer_receipt_is_refused(box):
    box.write(box.records / "receipts/claude.user.json", {"v": 3})
    assert "newer timeaware" in Place(box, "claude").setup(code=1).said


def test_a_file_that_was_there_before_setup_is_not_deleted(box):
    place = Place(box, "hermes")
    path = box.write(place.folder / "config.yaml", "plugins:\n  enabled:\n    - timeaware\n")
    place.setup(), place.uninstall()
    assert path.read_text() == ""


@pytest.mark.parametrize(
    ("agent", "variable", "value"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", "work"),
        ("openclaw", "OPENCLAW_CONFIG_PATH", "c/o.json"),
        ("cursor", "XDG_STATE_HOME", "state"),
    ],
)
def test_a_run_from_another_environment_finds_the_same_install(
    box, monkeypatch, agent, variable, value
):
    original = box.write(".cursor/hooks.json", '{"version": 1, "hooks": {}}').read_bytes()
    monkeypatch.setenv(variable, str(box.home / value))
    box.timeaware("setup", agent, "--yes")
    monkeypatch.delenv(variable)
    assert (
        agent != "claude"
        or box.timeaware("status", "--json", code=None).agent(agent)["state"] == "current"
    )
    box.timeaware("uninstall", "--purge", "--yes")
    assert [path.read_bytes() for path in box.home.rglob("*") if path.is_file()] == [original]
