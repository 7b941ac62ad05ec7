import json

import pytest

from timeaware.runtime.base.durations import MINUTE

from .conversation import notes
from .model import Use
from .readings import PIPED_FAILURE, endings, fake_pytest, status

pytestmark = pytest.mark.tools


def test_how_calls_and_turns_end_in_its_terminal(box, start, clock, open_terminal):
    from .terminal import ENTER, ESCAPE

    agent = start("copilot")
    agent.set_up()
    fake_pytest(box)
    box.program("job", 'until [ -e "$1" ]; do sleep 0.2; done; exit 4')
    terminal = open_terminal(agent, "--allow-tool=shell(pytest)", "--allow-tool=shell(job)")

    def reaches(wanted):
        terminal.wait_until(lambda: status(agent) == wanted)

    def job(name):
        command = f"job {name}"
        return Use(
            "bash", {"command": command, "description": name, "mode": "async", "shellId": name}
        )

    # The first job is waited for, and the second ends while the agent is idle.
    poll = Use("read_bash", {"shellId": "polled", "delay": 60})
    script = [job("polled"), (box.project / "polled").touch, poll, job("notified")]
    terminal.prompt("first", agent.shell(PIPED_FAILURE), *script, agent.shell("touch a"))
    terminal.wait_for("Do you want to run")
    reaches("needs-approval")
    terminal.wait_until(lambda: hook_heard_of_a_question(box))
    clock.advance(45 * MINUTE)
    terminal.press(ENTER)
    reaches("waiting")
    assert (
        "Still running when last seen: `job`, started 45m ago"
        in notes(agent.model.requests[-1])[-1]
    )
    (box.project / "notified").touch()
    terminal.wait_until(lambda: len(box.rows("turn_end")) == 2)

    terminal.prompt("second", agent.shell("touch b"))
    terminal.wait_for("Do you want to run")
    terminal.press(ESCAPE)
    reaches("interrupted")
    terminal.wait_for("Operation cancelled")
    terminal.wait_until_ready()
    terminal.prompt("third", 400)
    reaches("error")
    terminal.leave()
    assert status(agent) == "ended" and len(box.rows("session_end")) == 1
    assert [row["ending"] for row in box.rows("turn_end")] == ["done", "done", "interrupted"]
    assert sorted(endings(agent)) == [
        ("job", "failed", 4),
        ("job", "failed", 4),
        ("pytest", "failed", 0),
        ("read_bash", "ok", None),
        ("touch", "ok", 0),
    ]


def hook_heard_of_a_question(box):
    (state,) = box.state.glob("sessions/*.json")
    return json.loads(state.read_bytes()).get("open_waits")


def test_a_project_with_claude_codes_entries_has_one_session(box, start):
    agent = start("copilot")
    agent.set_up()
    box.timeaware("setup", "claude", "--scope", "project", "--yes")
    settings = json.loads((path := box.project / ".claude/settings.json").read_text())
    settings["hooks"]["Stop"].append({"hooks": [{"type": "command", "command": "touch they-ran"}]})
    path.write_text(json.dumps(settings))
    agent.extra_arguments = ["--trust-folder"]
    agent.turn(agent.shell("true"))
    assert (box.project / "they-ran").exists()
    assert [path.name[:8] for path in box.state.glob("sessions/*.json")] == ["copilot-"]
