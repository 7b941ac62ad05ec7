"""What the first release set up, for each agent and scope, is upgraded and taken out."""

import pytest

from tests import homes
from tests.install.places import PLACES, Place
from tests.support.sandbox import MONDAY, payload, posix_only

pytestmark = posix_only
DAY = 86400
FIRST_PLACES = [place for place in PLACES if " ".join(place) in homes.first_setup_names()]


@pytest.mark.sweep
@pytest.mark.parametrize(("agent", "scope"), FIRST_PLACES)
def test_an_upgrade_is_current_and_uninstall_gives_the_bytes_back(box, agent, scope):
    home, place = homes.first_setup(box, f"{agent} {scope}"), Place(box, agent, scope)
    home.unpack("original")
    original = box.tree(without_records=True)
    home.unpack()
    place.setup()
    assert place.state() == "current"
    place.uninstall()
    assert box.tree(without_records=True) == original


def test_an_upgrade_of_a_projects_setup_is_not_taken_for_a_reinstall(box):
    homes.first_setup(box, "claude after a turn in a project").unpack()
    box.timeaware("setup", "claude", "--scope", "project", "--yes")
    prompt = payload("claude/UserPromptSubmit", session_id="old")
    later = {"TIMEAWARE_NOW": MONDAY + 2 * DAY + 5}
    note = box.run(["sh", box.launcher, "claude"], prompt, environ=later).out
    assert "2d since the last activity" in note
