"""Claude Code's menu of commands says what `/timeaware` does."""

import json

import pytest

pytestmark = pytest.mark.tools


def test_the_menu_and_the_hint_tell_the_person_and_cost_the_model_little(start, open_terminal):
    agent = start("claude")
    agent.set_up()
    terminal = open_terminal(agent)
    request = json.dumps(terminal.prompt("hello"))
    assert "Set a deadline" in request and "WHEN [TASK]" not in request
    terminal.wait_until_ready()
    terminal.press("/timeaw")
    terminal.wait_for("Set a deadline")
    terminal.press("\t")
    terminal.wait_for("deadline WHEN [TASK] | hurry [TASK] | sessions")
