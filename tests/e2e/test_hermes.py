import re

import pytest

from timeaware.runtime.base.durations import MINUTE

from .conversation import last_text, notes
from .model import Use
from .readings import PIPED_FAILURE, endings, fake_pytest, status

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


def test_how_calls_and_turns_end_in_its_terminal(box, start, model, clock, open_terminal):
    from .terminal import ENTER

    agent = start("hermes")
    config = box.home / ".hermes/config.yaml"
    config.write_text(config.read_text() + "approvals:\n  mode: manual\n  timeout: 300\n")
    agent.set_up()
    box.write(".profile", f'PATH="{box.bin}:$PATH"\n')  # Its shell is a login shell.
    fake_pytest(box)
    box.program("job", "sleep 3; exit 4")
    box.program("endless", "touch begun; sleep 60")
    terminal = open_terminal(agent)

    def reaches(wanted):
        terminal.wait_until(lambda: status(agent) == wanted)

    def wait_for_the_job():
        job = re.search(r"proc_\w+", last_text(model.requests[-1]))[0]
        model.script.insert(0, Use("process", {"action": "wait", "session_id": job}))

    slow = Use("terminal", {"command": "sleep 60", "timeout": 1})
    job = Use("terminal", {"command": "job", "background": True})
    script = [agent.shell(PIPED_FAILURE), slow, job, wait_for_the_job, agent.shell("rm -rf build")]
    terminal.prompt("first", *script)
    reaches("needs-approval")
    terminal.wait_for("Allow once")
    clock.advance(45 * MINUTE)
    terminal.press(ENTER)
    reaches("waiting")
    assert "45m since the last activity" in notes(model.requests[-1])[-1]

    terminal.prompt("second", agent.shell("endless"))
    terminal.wait_until((box.project / "begun").exists)
    terminal.press("\x03")  # Ctrl-C
    reaches("interrupted")
    terminal.prompt("third", 401)
    reaches("error")
    terminal.leave()
    assert status(agent) == "ended" and len(box.rows("session_end")) == 1
    assert set(endings(agent)) == {
        ("pytest", "failed", 0),
        ("sleep", "timed-out", None),
        ("job", "failed", 4),
        ("process", "ok", None),
        ("rm", "ok", 0),
        ("endless", "interrupted", None),
    }
