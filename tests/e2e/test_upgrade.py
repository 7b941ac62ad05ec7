"""A home that the first release set up is upgraded, used, and given back."""

import pytest

from tests import homes

from .agents import RECIPES
from .conversation import notes

pytestmark = pytest.mark.tools
FIRST_AGENTS = {name.split()[0] for name in homes.first_setup_names()}
# What the release wired that changed an agent's behaviour.
HARMFUL = {"copilot": b"preToolUse", "openclaw": b"ToolResultMiddleware"}


def files(box):
    tree = box.tree(box.home, without_records=True)
    return {path: content for path, content in tree.items() if content}


def is_harmed(box, name):
    held = (content[0] for path, content in files(box).items() if box.install not in path.parents)
    return name in HARMFUL and any(HARMFUL[name] in content for content in held)


@pytest.mark.parametrize("name", [name for name in RECIPES if name in FIRST_AGENTS])
def test_an_upgraded_home_gets_notes_and_then_its_bytes_back(box, start, name):
    agent = start(name)
    home = homes.first_setup(box, f"{name} with a model", model=agent.model.url).unpack("original")
    original = files(box)
    home.unpack()
    touched = set(files(box))
    assert is_harmed(box, name) == (name in HARMFUL)
    box.timeaware("setup", "--yes")
    assert not is_harmed(box, name)
    touched |= set(files(box))
    assert box.timeaware("status", "--json").agent(name)["state"] == "current"

    (baseline,) = notes(agent.turn(agent.shell("true"))[-1])
    assert "Real time" in baseline and len(box.rows()) == 1

    box.timeaware("uninstall", "--yes")
    # The turn has added files of the agent's own.
    assert {path: content for path, content in files(box).items() if path in touched} == original
    assert not box.install.exists()
