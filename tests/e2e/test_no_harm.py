"""But for our notes and our skill, every real agent sends and prints the same with us."""

import base64
import difflib
import json
import re
import shutil

import pytest

from tests.install.places import Place

from . import comparison
from .agents import RECIPES
from .conversation import notes

pytestmark = pytest.mark.tools
PNG = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQ"
    "AAAABJRU5ErkJggg=="
)
# The last lines come by themselves, or what OpenCode keeps would depend on the size of its reads.
LONG_FAILURE = "seq 1 52000; sleep 1; printf '%s\\nERROR: 3 tests failed\\n' \"$DOTS\"; exit 3"
THEIR_SKILL = "---\nname: tidy\ndescription: Tidies up.\n---\nTidy up.\n"


def fresh(box, start, name):
    """The agent in an empty home, with a skill of the user's so that it lists skills either way."""
    shutil.rmtree(box.home)
    box.home.mkdir()
    agent = start(name)
    agent.environ["DOTS"] = ".\n" * 2100
    place = Place(box, agent.id)
    for skill in (edit for edit in place.edits if edit.is_skill):
        box.write(place.folder / skill.path.replace("timeaware", "tidy"), THEIR_SKILL)
    return agent


def play(box, agent):
    image = box.write(box.project / "dot.png", base64.b64decode(PNG))
    return agent.turn(
        agent.shell(LONG_FAILURE),
        agent.shell("true"),
        agent.shell(r"printf 'caf\351 \377\376 end'"),
        agent.look(image),
        agent.look(box.project / "missing.png"),
        agent.shell("echo broken; exit 3"),
        [agent.shell("echo one"), agent.shell("echo two")],
    )


def outcome(agent, requests):
    seen = {
        "requests": comparison.requests(requests, agent.recipe),
        "stdout": comparison.printed(agent.ran.out, agent.recipe),
        "stderr": comparison.printed(agent.ran.err, agent.recipe),
        "exit code": agent.ran.code,
    }
    return json.dumps(seen, indent=0, sort_keys=True)


def first_difference(without_us, with_us):
    """An excerpt, since pytest would take minutes over the whole."""
    old, new = (text.replace("\\n", "\n").splitlines() for text in (without_us, with_us))
    pairs = enumerate(zip(old, new, strict=False))
    start = max(0, next((index for index, (a, b) in pairs if a != b), 0) - 3)
    excerpts = (lines[start : start + 40] for lines in (old, new))
    return "\n".join(difflib.unified_diff(*excerpts, "without us", "with us", lineterm=""))


@pytest.mark.parametrize("name", RECIPES)
def test_the_agent_sends_and_prints_the_same_with_us(box, start, name):
    alone = fresh(box, start, name)
    without_us = play(box, alone)
    agent = fresh(box, start, name)
    agent.set_up("--set", "midrun=on", "--set", "interval=every")
    with_us = play(box, agent)
    runs = box.write(box.folder / "runs.json", [[without_us, alone.ran], [with_us, agent.ran]])

    has_image = re.search("image/(png|jpeg|webp)", json.dumps(without_us[-1]))  # Some convert it.
    assert bool(has_image) == agent.recipe.sends_images
    assert len(notes(with_us[-1])) >= 5, "most results carry a note"
    expected, found = outcome(alone, without_us), outcome(agent, with_us)
    if found != expected:
        pytest.fail(f"{first_difference(expected, found)}\nBoth runs are in {runs}")
