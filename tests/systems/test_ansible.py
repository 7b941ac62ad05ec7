"""The role, for single users and for an image. test_rollout.py has it on a whole machine."""

import pytest

from .ansible import POLICY, Fleet
from .conftest import INDEX

pytestmark = pytest.mark.tools


def test_a_fleet_from_a_folder_of_wheels(box, wheels):
    fleet = Fleet(box, ["ann", "bob", "cy"], timeaware_wheels=str(wheels))
    ann, bob, cy = fleet.homes.values()
    everyone = dict.fromkeys(fleet.homes, "changed")
    original = fleet.trees()
    assert fleet.play("--check") == everyone and fleet.trees() == original
    assert fleet.play() == everyone
    assert "trusted_hash" in (ann / ".codex/config.toml").read_text()
    assert '"midrun": "on"' in (ann / ".config/timeaware/config.json").read_text()
    assert fleet.play() == dict.fromkeys(fleet.homes, "same")

    wired = (bob / ".claude/settings.json").read_bytes()
    box.write(bob / ".claude/settings.json", {"model": "x"})
    box.write(cy / ".claude/settings.json", "{ broken")
    drifted, expected = fleet.trees(), {"ann": "same", "bob": "changed", "cy": "failed"}
    assert fleet.play(check_mode=True) == expected and fleet.trees() == drifted
    assert fleet.play() == expected
    assert (bob / ".claude/settings.json").read_bytes() == wired

    box.write(cy / ".claude/settings.json", wired)
    assert fleet.play(timeaware_state="absent", timeaware_purge=True) == everyone
    files = [
        [{path: found for path, found in tree.items() if found} for tree in trees]
        for trees in (fleet.trees(), original)
    ]
    assert files[0] == files[1]
    assert not [path for home in fleet.homes.values() for path in home.rglob("*timeaware*")]
    assert fleet.play(timeaware_state="absent") == dict.fromkeys(fleet.homes, "same")


def test_machine_wide_from_a_git_url(box, source):
    image = {
        "timeaware_policy": POLICY | {"scope": "system"},
        "timeaware_root": str(box.root),
        "timeaware_folder": str(box.folder / "opt"),
    }
    fleet = Fleet(box, ["ann"], timeaware_git_url=source.as_uri(), **image)
    assert fleet.play(environ=INDEX) == {"ann": "changed"}
    assert (box.root / "etc/codex/hooks.json").exists()
    saved_on_a_laptop = POLICY | {"scope": "user"}
    assert fleet.play(timeaware_policy=saved_on_a_laptop, timeaware_scope="system") == {
        "ann": "same"
    }
    assert fleet.play(timeaware_state="absent", timeaware_purge=True) == {"ann": "changed"}
    assert list(box.root.iterdir()) == [] and not (box.folder / "opt").exists()


def test_the_role_needs_no_policy(box, wheels):
    fleet = Fleet(box, ["ann"], timeaware_wheels=str(wheels), timeaware_policy={})
    assert fleet.play() == {"ann": "changed"}
    assert "timeaware-hook" in (fleet.homes["ann"] / ".claude/settings.json").read_text()
