# ruff: noqa: E501
"""An agent that takes another's plugins costs a manifest, and no copy of the shim."""

import shutil

import pytest

from timeaware import resources
from timeaware.install.agents import manifest

MANIFEST = """
name = "Toad"
binaries = ["toad"]
next_step = "Restart Toad."
folder.user = ["~/.toad"]
edit = [
  { kind = "file", path = "plugin.js", template = "opencode/plugin.js", values = { STAMPS_PROMPTS = "false" } },
  { kind = "file", path = "about.txt", template = "about.txt", values = { HOST_NAME = "Toad" } },
]
"""


@pytest.fixture
def toad(box, monkeypatch):
    for name in "PLATFORMS", "TEMPLATES":
        copy = shutil.copytree(getattr(resources, name), box.folder / name)
        monkeypatch.setattr(resources, name, copy)
    box.write(resources.PLATFORMS / "toad.toml", MANIFEST)
    header = "Written by timeaware setup, checksum 000000000000.\n"
    box.write(resources.TEMPLATES / "about.txt", header + "@HOST_NAME@ is @AGENT@")
    yield box.home / ".toad"
    manifest.load.cache_clear()


def test_each_agent_gets_the_shim_with_its_own_id(box, toad):
    box.timeaware("setup", "toad", "opencode", "--yes")
    first = (box.home / ".config/opencode/plugins/timeaware.js").read_text().partition("\n")[2]
    second = (toad / "plugin.js").read_text().partition("\n")[2]
    assert 'ask("toad"' in second and 'name: "Toad"' in second
    assert second.replace('"toad"', '"opencode"').replace('"Toad"', '"OpenCode"') == first
    assert (toad / "about.txt").read_text().endswith("Toad is toad")
    assert "answers a test prompt" in box.timeaware("doctor", "toad").said
    box.timeaware("uninstall", "--yes")
    assert not toad.exists()
