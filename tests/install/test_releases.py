"""The package and the hooks can be of different releases, in either direction."""

import json
import re

import pytest

from tests import homes
from tests.support.plugin import Plugin
from tests.support.sandbox import payload, posix_only
from timeaware import __version__
from timeaware.runtime.base import paths

from .places import Place

DEPENDENT = [
    "deadline",
    "sessions",
    "durations",
    "config",
    "status",
    "report",
    "ledger",
    "timeline",
    "learn",
]


def reword_launcher(launcher, old, new):
    launcher.write_bytes(re.sub(old.encode(), new.encode(), launcher.read_bytes()))


def as_later_release(place):
    launcher = place.target.install / "timeaware-hook"
    reword_launcher(launcher, f"timeaware {__version__}", "timeaware 10.0.0")


@posix_only
@pytest.mark.parametrize("release", homes.RELEASES)
def test_each_command_that_depends_on_older_hooks_names_the_fix(box, release):
    homes.of_release(box, release).unpack()
    for command in DEPENDENT:
        ran = box.timeaware(command, code=None)
        assert "your hooks are older" in ran.err and "Run: timeaware setup" in ran.err
    assert box.timeaware("sessions", "--json").json["schema"] == 1
    assert "your hooks" not in box.timeaware("setup", "--yes", "--trust").err
    assert not [name for name in DEPENDENT if "your hooks" in box.timeaware(name, code=None).err]


def test_another_build_of_this_version_is_told_apart(box):
    Place(box, "claude").setup()
    assert box.timeaware("config", "gap") == (0, "30m\n", "")
    reword_launcher(box.launcher, "runtime-[0-9a-f]{12}", "runtime-0123456789ab")
    ran = box.timeaware("config", "gap")
    assert ran.out == "30m\n" and "another build" in ran.err


def test_a_machines_old_hooks_are_for_its_administrator_to_upgrade(box, monkeypatch):
    place = Place(box, "claude", "system")
    place.setup()
    reword_launcher(place.target.install / "timeaware-hook", "# Written by .*", "")
    monkeypatch.setattr(paths, "SYSTEM_INSTALL", str(place.target.install))
    assert "administrator must run: timeaware setup --scope system" in box.timeaware("sessions").err


@posix_only
@pytest.mark.parametrize(("version", "is_named"), [("0.1.9", True), (__version__, False)])
def test_an_older_plugin_is_named(box, version, is_named):
    (box.bin / "python3").symlink_to(box.python)
    Plugin(box, version).fire("SessionStart")
    assert ("claude plugin update" in box.timeaware("sessions").err) == is_named


@posix_only
def test_an_upgrade_of_one_agent_names_those_that_it_leaves_behind(box):
    homes.of_release(box, "8501308").unpack()
    (warning,) = box.timeaware("setup", "codex", "--yes", "--trust", "--json").json["warnings"]
    assert re.search(r"Run: timeaware setup .*claude", warning) and "codex" not in warning


@pytest.mark.parametrize("scope", ["user", "project", "system"])
def test_going_back_says_what_to_do_and_touches_nothing(box, scope):
    place = Place(box, "claude", scope)
    place.setup("--set", "gap=1h")
    box.hook("claude", stdin=payload("claude/UserPromptSubmit"))
    as_later_release(place)
    before = box.tree()
    for ran in (
        place.setup(code=1),
        place.setup("--force", code=1),
        place.uninstall("--purge", code=1),
        box.timeaware("status", *place.flags, code=1),
    ):
        assert "written by timeaware 10.0.0" in ran.said and "`timeaware uninstall" in ran.said
    assert box.tree() == before


@pytest.mark.parametrize("scope", ["user", "system"])
def test_a_purge_leaves_a_later_releases_settings(box, scope):
    place = Place(box, "claude", scope)
    settings = box.write(place.target.settings, {"v": 99})
    assert "newer timeaware" in place.uninstall("--purge", code=1).said and settings.exists()


def test_a_query_says_when_the_hooks_are_of_a_later_release(box):
    place = Place(box, "claude")
    place.setup()
    as_later_release(place)
    assert "are of 10.0.0" in box.timeaware("sessions").err
    assert "To go back" in box.timeaware("doctor", code=3).said


@posix_only
def test_an_upgrades_plan_tells_what_it_updates_from_what_it_adds(box):
    box.write(".claude/settings.json", {"model": "theirs"})
    first = box.timeaware("setup", "claude", "--yes").said
    assert "adds to hooks." in first and "updates" not in first
    config = box.home / ".claude/settings.json"
    older = json.loads(config.read_text())
    older["hooks"]["SessionStart"][0]["hooks"][0]["timeout"] = 77
    del older["hooks"]["Stop"]
    box.write(config, older)
    plan = box.timeaware("setup", "claude", "--yes").said
    assert "updates hooks.SessionStart; adds to hooks.Stop " in plan
