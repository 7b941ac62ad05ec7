import json

import pytest

from timeaware.runtime.base.durations import MINUTE

from .conversation import notes
from .model import Use
from .readings import PIPED_FAILURE, endings, fake_pytest, status

pytestmark = pytest.mark.tools
CTRL_Y = "\x19"  # approves everything from then on


def test_how_calls_and_turns_end_in_its_terminal(box, start, clock, open_terminal):
    from .terminal import ENTER, ESCAPE

    agent = start("gemini")
    settings = box.home / ".gemini/settings.json"
    changes = {"tools": {"shell": {"inactivityTimeout": 8}}, "general": {"enableAutoUpdate": False}}
    box.write(settings, json.loads(settings.read_text()) | changes)
    agent.set_up()
    fake_pytest(box)
    box.program("job", "until [ -e go ]; do echo .; sleep 0.2; done; exit 4")
    box.program("endless", "touch begun; while :; do echo .; sleep 1; done")
    terminal = open_terminal(agent)

    def reaches(wanted):
        terminal.wait_until(lambda: status(agent) == wanted)

    terminal.prompt("first", agent.shell("touch a"))
    reaches("needs-approval")
    terminal.wait_for("Allow once")
    clock.advance(45 * MINUTE)
    terminal.press(ENTER)
    reaches("waiting")
    assert "45m, with any wait for approval" in notes(agent.model.requests[-1])[-1]
    assert len(box.rows("wait")) == 1 and box.rows()[0]["duration_ms"] is None

    terminal.press(CTRL_Y)
    terminal.wait_for("YOLO")
    job = Use("run_shell_command", {"command": "job", "is_background": True})
    listing = Use("list_background_processes", {})
    script = [agent.shell(PIPED_FAILURE), job, (box.project / "go").touch, agent.shell("sleep 60")]
    terminal.prompt("second", *script, listing, agent.shell("endless"))
    terminal.wait_until((box.project / "begun").exists)
    terminal.press(ESCAPE)
    terminal.wait_until(lambda: len(box.rows("turn_end")) == 2)
    assert status(agent) == "interrupted"

    terminal.wait_for("Request cancelled")
    terminal.prompt("third", 400)
    reaches("error")
    terminal.leave()
    assert status(agent) == "ended" and len(box.rows("session_end")) == 1
    assert set(endings(agent)) == {
        ("touch", "ok", None),
        ("pytest", "failed", None),
        ("job", "failed", 4),
        ("sleep", "timed-out", None),
        ("list_background_processes", "ok", None),
        ("endless", "interrupted", None),
    }
