"""The status line is a choice that is kept, and never displaces the person's own."""

import json

import pytest

from .places import Place

THEIRS = {"type": "command", "command": "~/mine.sh"}
BY_HAND = 'sh "$HOME/.local/share/timeaware/timeaware-hook" statusline'
WITH_A_SLOT = ["claude", "copilot"]


def is_wired(place):
    path = place.folder / place.manifest.status_line.path
    content = path.read_text(encoding="utf-8") if path.exists() else ""
    return "refreshInterval" in content or "setStatus" in content


def warnings(ran, agent):
    return json.dumps(ran.agent(agent)["warnings"])


@pytest.mark.parametrize("agent", [*WITH_A_SLOT, "pi"])
def test_the_choice_is_kept_until_it_is_taken_back(box, agent):
    place = Place(box, agent).seed()
    untouched = box.tree(without_records=True)
    place.setup()
    without = box.tree(without_records=True)
    assert not is_wired(place)
    place.setup("--status-line")
    assert not place.setup("--json").json["changed"]
    assert is_wired(place) and place.state() == "current"
    place.setup("--no-status-line")
    place.setup()
    assert box.tree(without_records=True) == without
    place.setup("--status-line")
    place.uninstall()
    assert box.tree(without_records=True) == untouched


@pytest.mark.parametrize("agent", WITH_A_SLOT)
@pytest.mark.parametrize("content", ["{}", '\ufeff{\r\n\t"a": 1\r\n}', '{"statusLine": null}'])
def test_uninstall_gives_the_bytes_back(box, agent, content):
    place = Place(box, agent)
    path = box.write(place.folder / "settings.json", content)
    place.setup("--status-line")
    assert is_wired(place)
    place.uninstall()
    assert path.read_bytes() == content.encode()


@pytest.mark.parametrize("agent", WITH_A_SLOT)
@pytest.mark.parametrize("command", ["~/mine.sh", f"~/mine.sh; {BY_HAND}", BY_HAND])
@pytest.mark.parametrize("came_later", [False, True])
def test_their_own_is_never_replaced_or_removed(box, agent, command, came_later):
    place, theirs = Place(box, agent), {"type": "command", "command": command}
    path = box.write(place.folder / "settings.json", {})
    if came_later:
        place.setup("--status-line")
    box.write(path, json.loads(path.read_bytes()) | {"statusLine": theirs})
    said = place.setup("--status-line").said
    assert "its status line is kept" in said and "ccstatusline" in said and " statusline" in said
    assert place.state() == "current"
    for run in (lambda: place.setup("--no-status-line")), place.uninstall:
        run()
        assert json.loads(path.read_bytes())["statusLine"] == theirs


def test_copilots_comments_and_trailing_commas_stay(box):
    place, content = Place(box, "copilot"), '{\n  "a": 1, // mine\n}\n'
    path = box.write(place.folder / "settings.json", content)
    place.setup("--status-line")
    assert '"refreshInterval": 5' in path.read_text()
    place.uninstall()
    assert path.read_text() == content


def test_a_changed_interval_stays(box):
    place = Place(box, "claude")
    place.setup("--status-line")
    path = place.folder / "settings.json"
    box.write(path, path.read_text().replace('"refreshInterval": 5', '"refreshInterval": 1'))
    assert not place.setup("--json").json["changed"]


def test_one_that_outranks_ours_is_named_and_one_below_it_keeps_ours_out(box):
    box.write(box.project / ".claude/settings.local.json", {"statusLine": THEIRS})
    ran = Place(box, "claude").setup("--status-line", "--json")
    assert "settings.local.json: its status line is kept" in warnings(ran, "claude")
    box.write(".copilot/config.json", "// Copilot's\n" + json.dumps({"statusLine": THEIRS}))
    ran = Place(box, "copilot").setup("--status-line", "--json")
    assert "config.json" in warnings(ran, "copilot") and not is_wired(Place(box, "copilot"))


@pytest.mark.parametrize("scope", ["project", "system"])
def test_no_other_scope_gets_one(box, scope):
    place = Place(box, "claude", scope)
    assert "hide people's own" in place.setup("--status-line").said
    assert not any("statusLine" in path.read_text() for path in place.folder.rglob("*.json"))


def test_a_policy_carries_the_choice(box):
    policy = box.write("policy.toml", 'agents = ["claude", "codex"]\nstatus_line = true\n')
    box.timeaware("setup", "claude", "codex", "--yes", "--trust")
    box.timeaware("status", "--policy", policy, code=3)
    box.timeaware("setup", "--policy", policy, "--yes")
    box.timeaware("status", "--policy", policy)
    assert is_wired(Place(box, "claude"))
