"""Codex's trust keys hold the project's path, so a folder's name becomes a key in a config."""

import pytest
import tomli


@pytest.mark.parametrize("name", ["My%20Project", "a~1b #c"])
def test_a_project_is_set_up_trusted_and_given_back(box, monkeypatch, name):
    project = box.folder / name
    project.mkdir()
    monkeypatch.chdir(project)
    config = box.write(".codex/config.toml", 'model = "theirs"\n')
    before = box.tree(without_records=True)
    flags = ["claude", "codex", "--scope", "project", "--yes"]

    ran = box.timeaware("setup", *flags, "--trust", "--json")
    assert ran.agent("claude")["state"] == "current"
    assert "timeaware-hook" in (project / ".claude/settings.json").read_text()
    trusted = tomli.loads(config.read_text())["hooks"]["state"]
    assert trusted and all(key.startswith(str(project)) for key in trusted)

    box.timeaware("uninstall", *flags)
    assert box.tree(without_records=True) == before
