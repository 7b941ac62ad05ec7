"""Configs that others write too: a dotfile manager, Nix, or a teammate with another release."""

import json
from pathlib import Path

import pytest

from tests.install.places import PLACES, Place
from tests.support.sandbox import copy_of_checkout, posix_only

OWN_PLACES = [(agent, scope) for agent, scope in PLACES if scope != "system"]


@pytest.mark.sweep
@pytest.mark.parametrize(("agent", "scope"), OWN_PLACES)
def test_what_export_prints_is_all_that_setup_wants_of_an_agent(box, agent, scope):
    before = box.tree()
    exported = box.timeaware("export", agent, "--scope", scope, "--json").agent(agent)
    text = box.timeaware("export", agent, "--scope", scope).out
    assert box.tree() == before
    assert all(config["text"].strip() in text for config in exported["configs"])
    assert all(Path(file["path"]).name in text for file in exported["files"])
    for part in exported["configs"] + exported["files"]:
        box.write(part["path"], part["text"]).chmod(0o444)
    changes = box.timeaware("setup", agent, "--scope", scope, "--yes", "--json").agent(agent)
    written = [Path(change["path"]) for change in changes["changes"]]
    assert all(path.is_relative_to(box.records) or box.install in path.parents for path in written)


@posix_only
def test_export_is_the_same_whatever_lies_there(box):
    words = ["export", "claude", "copilot", "openclaw"]
    plain = box.timeaware(*words).out
    box.write(".claude/settings.json", '{"key": "hunter2", broken')
    for name in ".copilot/hooks/timeaware.json", ".claude/skills/timeaware/SKILL.md":
        (box.home / name).parent.mkdir(parents=True)
        (box.home / name).symlink_to(box.write(f"store/{Path(name).name}", "{}"))
    assert box.timeaware(*words).out == plain and "If plugins.allow lists anything" in plain


def test_a_refusal_adds_what_only_the_real_config_calls_for(box):
    box.write(".openclaw/openclaw.json", {"plugins": {"allow": ["theirs"]}}).chmod(0o444)
    config = box.write(".codex/config.toml", 'model = "theirs"\n')
    config.chmod(0o444)
    errors = box.timeaware(
        "setup", "openclaw", "codex", "--trust", "--json", "--dry-run", code=1
    ).json["errors"]
    openclaw, codex = (error["fix"].partition("\n")[2] for error in errors)
    assert json.loads(openclaw)["plugins"]["allow"] == ["timeaware"]
    config.chmod(0o644)
    box.write(config, f'model = "theirs"\n{codex}\n').chmod(0o444)
    assert box.timeaware("setup", "codex", "--yes", "--json").agent("codex")["state"] == "current"


@pytest.mark.parametrize("agent", ["claude", "codex", "hermes", "openclaw"])
def test_doctor_says_when_another_tool_has_taken_our_entries_out(box, agent):
    place = Place(box, agent).seed()
    theirs = {path: path.read_bytes() for path in place.configs()}
    place.setup()
    for path, content in theirs.items():
        path.write_bytes(content)
    said = box.timeaware("doctor", agent, code=3).said
    assert "has taken our entries out of" in said and f"timeaware export {agent}" in said
    assert "this version's" not in said


def test_one_missing_entry_is_told_apart_from_another_versions(box):
    place = Place(box, "claude")
    place.setup()
    path = place.folder / "settings.json"
    wired = json.loads(path.read_text())
    wired["hooks"]["Stop"][0]["hooks"][0]["timeout"] = 77
    box.write(path, wired)
    assert "differ from this version's" in box.timeaware("status", "claude", code=3).said
    del wired["hooks"]["Stop"]
    box.write(path, wired)
    assert "Some of our entries are missing" in box.timeaware("status", "claude", code=3).said


def test_the_older_of_two_teammates_leaves_the_newer_files_alone(box):
    newer = copy_of_checkout(box)
    box.write(newer / "src/timeaware/__init__.py", '__version__ = "10.0.0"\n')
    manifest = newer / "platforms/codex.toml"
    box.write(manifest, manifest.read_text(encoding="utf-8").replace("timeout = 5", "timeout = 6"))
    words = ["claude", "codex", "pi", "--scope", "project"]
    box.timeaware("setup", *words, "--yes")
    older = box.tree(box.project)
    box.spawn("setup", *words, "--yes", environ={"PYTHONPATH": newer / "src"})
    committed = box.tree(box.project)
    assert committed != older

    box.move_home("teammate")
    said = box.timeaware("setup", *words, "--yes", "--trust").said
    assert said.count("timeaware 10.0.0 wrote the files") == 3
    assert box.tree(box.project) == committed and box.launcher.exists()
    box.timeaware("status", *words)
    box.timeaware("setup", *words, "--yes", "--force")
    assert box.tree(box.project) == older


def test_the_launcher_says_how_to_uninstall(box):
    said = box.run(box.hook_command("uninstall", "--yes"), code=1).err
    assert said.endswith(
        "Install the package again, in any environment, and run: timeaware uninstall\n"
    )
