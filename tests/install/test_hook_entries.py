"""What a manifest may put in and around a hook entry."""

import json

import pytest

from timeaware.install.agents import manifest

from .places import Place, give_edits


def hooks_with(monkeypatch, agent, **changes):
    about = manifest.load(agent)
    edits = [edit._replace(**changes) if hasattr(edit, "events") else edit for edit in about.edit]
    give_edits(monkeypatch, agent, edits)


def written(place):
    return json.loads((place.folder / place.hooks.path).read_bytes())["hooks"]


@pytest.mark.parametrize("is_upgrade", [False, True])
@pytest.mark.parametrize(
    ("agent", "event"),
    [("claude", "PostToolUse"), ("codex", "PostToolUse"), ("cursor", "postToolUse")],
)
def test_a_matcher_for_one_event(box, monkeypatch, agent, event, is_upgrade):
    place = Place(box, agent).seed()
    original = box.tree(place.folder)
    if is_upgrade:
        place.setup()
    hooks_with(monkeypatch, agent, matcher={event: "Bash"})
    place.setup()
    matchers = {name: items[-1].get("matcher") for name, items in written(place).items()}
    assert matchers == {**dict.fromkeys(place.hooks.events), event: "Bash"}
    assert place.state() == "current"
    place.uninstall()
    assert box.tree(place.folder) == original


def test_a_list_and_a_table_in_an_entry(box, monkeypatch):
    extras = {"tools": ["Bash", "Edit"], "env": {"QUIET": "1"}}
    hooks_with(monkeypatch, "cursor", entry={"command": "{command}", **extras})
    place = Place(box, "cursor").seed()
    original = box.tree(place.folder)
    place.setup()
    assert extras.items() <= written(place)["stop"][0].items()
    assert place.state() == "current"
    place.uninstall()
    assert box.tree(place.folder) == original
