"""Codex stops to ask about an entry that it does not trust, so an upgrade adds none unasked."""

import pytest

from tests import homes
from tests.support.sandbox import posix_only

from .places import Place

pytestmark = posix_only


def upgraded(place):
    flags = ["--python", place.box.python] * (place.scope == "system")
    homes.first_setup(place.box, f"codex {place.scope}").unpack()
    return place.box.timeaware("setup", *place.flags, *flags, "--yes", "--json").agent("codex")


@pytest.mark.parametrize("scope", ["user", "project"])
def test_new_entries_wait_for_consent_and_uninstall_gives_the_bytes_back(box, scope):
    place = Place(box, "codex", scope)
    homes.first_setup(box, f"codex {scope}").unpack("original")
    before = box.tree(without_records=True)
    agent = upgraded(place)
    assert agent["state"] == place.state() == "current" and len(place.entries()) == 4
    assert "three more hooks" in str(agent["warnings"])
    assert "three more hooks" not in place.setup().said and len(place.entries()) == 7
    assert not box.timeaware("setup", *place.flags, "--yes", "--json").json["changed"]
    place.uninstall()
    assert box.tree(without_records=True) == before


def test_system_scope_needs_no_consent(box):
    place = Place(box, "codex", "system")
    assert "three more hooks" not in str(upgraded(place)) and len(place.entries()) == 7


def test_a_teammates_new_entries_stay_and_stop_no_notes(box):
    place = Place(box, "codex", "project")
    upgraded(place)
    config = box.home / ".codex/config.toml"
    own_trust = config.read_bytes()
    place.setup()
    config.write_bytes(own_trust)
    agent = box.timeaware("setup", *place.flags, "--yes", "--json").agent("codex")
    assert agent["state"] == "current" and "three more hooks" in str(agent["warnings"])
    assert len(place.entries()) == 7 and config.read_bytes() == own_trust


@pytest.mark.parametrize("shared", [["config.toml"], ["config.toml", "hooks.json"]])
def test_a_second_home_that_links_to_the_first_ones_files_is_trusted_at_once(
    box, monkeypatch, shared
):
    config = box.write(".codex/config.toml", 'model = "mine"\n')
    Place(box, "codex").setup()
    second = box.home / "second"
    second.mkdir()
    for name in shared:
        (second / name).symlink_to(config.parent / name)
    monkeypatch.setenv("CODEX_HOME", str(second))
    place = Place(box, "codex")
    place.setup()
    assert [config.read_text().count(f"{home}/") for home in (config.parent, second)] == [7, 7]
    assert place.state() == "current"
    place.uninstall()
    assert config.read_text() == 'model = "mine"\n'
