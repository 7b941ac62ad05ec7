import pytest

from .conversation import last_text, notes

pytestmark = pytest.mark.tools


def test_a_profile_gets_notes_in_its_zone_and_keeps_its_loop_detection(box, start):
    agent = start("hermes")
    box.write(".hermes/profiles/work/config.yaml", "timezone: Asia/Tokyo  # mine\n")
    agent.set_up()
    agent.extra_arguments = ["-p", "work"]
    failing = agent.shell("exit 3")
    requests = agent.turn(failing, failing)
    assert notes(requests[0])[0].startswith("[timeaware] Tuesday 2026-12-15 15:50 +09:00")
    assert "Tool loop warning" in last_text(requests[2])
    assert "Same call failed" in last_text(requests[2])


def test_a_session_from_before_setup_takes_its_gap_from_the_history(box, start):
    agent = start("hermes")
    agent.turn()
    box.timeaware("setup", "hermes", "--yes", "--set", "gap=1s")
    assert "since the last activity" in notes(agent.turn(resume=True)[0])[0]
    box.timeaware("uninstall", "--yes")
    assert not (box.home / ".hermes/plugins/timeaware").exists()
