"""A system install in a private mount namespace, used by an unprivileged user with no setup."""

import sys

import pytest

from tests.install.places import HOOKED
from tests.support.host import Host

from .agents import RECIPES, agent_id
from .conversation import notes

pytestmark = pytest.mark.tools


@pytest.mark.parametrize("name", [name for name in RECIPES if (agent_id(name), "system") in HOOKED])
def test_a_system_install_delivers_with_no_step_by_the_user(box, start, name):
    agent = start(name)
    host = Host(box, ["pat"])
    timeaware = [sys.executable, "-m", "timeaware"]
    system = ["--scope", "system", "--yes"]
    host.run([*timeaware, "setup", agent.id, "--set", "timezone=Asia/Kathmandu", *system])

    # No HOME, as a service may start it. The account's entry names the home.
    agent.prefix = [*host.as_user("pat"), "env", "--unset=HOME"]
    (note,) = notes(agent.turn(agent.shell("true"))[0])
    assert "+05:45. Real time" in note
    (ledger,) = host.ledgers("pat")
    assert ledger.stat().st_uid == host.users["pat"]
    assert (box.root / "usr/local/share/timeaware/timeaware-hook").stat().st_uid == 0

    host.run([*timeaware, "uninstall", "--purge", *system])
    assert notes(agent.turn()[0]) == []
    assert host.remains() == []
