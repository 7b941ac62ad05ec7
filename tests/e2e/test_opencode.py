import json
import os
import re
import subprocess
import urllib.request

import pytest

from timeaware.runtime.base.durations import MINUTE

from .conversation import assert_only_appended, notes
from .model import Use
from .readings import PIPED_FAILURE, endings, fake_pytest, status

pytestmark = pytest.mark.tools


def test_how_calls_and_turns_end_in_its_terminal(box, start, clock, open_terminal):
    from .terminal import ENTER, ESCAPE

    agent = start("opencode")
    agent.environ["OPENCODE_PERMISSION"] = json.dumps({"bash": {"touch *": "ask"}})
    agent.set_up()
    fake_pytest(box)
    terminal = open_terminal(agent)

    def reaches(wanted):
        terminal.wait_until(lambda: status(agent) == wanted)

    slow = Use("bash", {"command": "sleep 60", "description": "step", "timeout": 200})
    missing, piped = agent.read(box.project / "missing.txt"), agent.shell(PIPED_FAILURE)
    terminal.prompt("first", missing, slow, piped, piped, agent.shell("touch a"))
    reaches("needs-approval")
    assert "Same call failed the same way" in notes(agent.model.requests[-1])[-1]
    terminal.wait_for("Allow once")
    clock.advance(45 * MINUTE)
    terminal.press(ENTER)
    reaches("waiting")
    assert "45m since the last activity" in notes(agent.model.requests[-1])[-1]
    assert [row["exact"] for row in box.rows("wait")] == [True]

    terminal.prompt("second", agent.shell("echo > begun; sleep 60"))
    terminal.wait_until((box.project / "begun").exists)
    terminal.press(ESCAPE)
    terminal.wait_for("again to interrupt")
    terminal.press(ESCAPE)
    reaches("interrupted")

    terminal.prompt("third", 400)
    reaches("error")
    terminal.kill()
    reaches("ended")
    assert endings(agent) == [
        ("read", "failed", None),
        ("sleep", "timed-out", None),
        ("pytest", "failed", 0),
        ("pytest", "failed", 0),
        ("touch", "ok", 0),
        ("sleep", "interrupted", None),
    ]


def test_a_subagents_prompt_is_not_a_person(box, start):
    agent = start("opencode")
    agent.set_up()
    task = Use("task", {"description": "look", "prompt": "child task", "subagent_type": "general"})
    assert notes(agent.turn(task, None)[1]) == ["[timeaware] 22:50"]
    prompts = box.rows("prompt")
    assert [row["human"] for row in prompts] == [True, False]
    assert prompts[0]["session"] == prompts[1]["session"]


def test_the_summary_carries_its_range(start, model):
    agent = start("opencode")
    agent.set_up()
    command = [agent.program, "serve", "--port", "0", "--hostname", "127.0.0.1"]
    with subprocess.Popen(
        command, env=os.environ | agent.environ, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            url = next(
                found[0] for line in server.stdout if (found := re.search(r"http://127\S+", line))
            )

            def post(path, **body):
                request = urllib.request.Request(
                    url + path, json.dumps(body).encode(), {"content-type": "application/json"}
                )
                with urllib.request.urlopen(request, timeout=120) as response:
                    return json.load(response)

            session = f"/session/{post('/session')['id']}"
            model.script = [agent.shell("true", 300)]
            post(f"{session}/message", parts=[{"type": "text", "text": "one"}])
            post(f"{session}/summarize", providerID="mock", modelID="mock")
            for text in "two", "three":
                post(f"{session}/message", parts=[{"type": "text", "text": text}])
        finally:
            server.kill()
    assert "Summary covers 22:50 to 22:55." in notes(model.requests[-1])[0]
    assert_only_appended(model.requests[-2:])
