import json
import os
import re
import subprocess
import urllib.request

import pytest

from .conversation import assert_only_appended, notes
from .model import Use

pytestmark = pytest.mark.tools


def test_a_thrown_error_reaches_the_ledger(box, start):
    agent = start("opencode")
    agent.set_up()
    agent.turn(agent.read(box.project / "missing.txt"), agent.shell("true"))
    assert sorted((row["tool"], row["success"]) for row in box.rows()) == [
        ("bash", True),
        ("read", False),
    ]


def test_a_subagents_prompt_is_not_a_person(box, start):
    agent = start("opencode")
    agent.set_up()
    task = Use("task", {"description": "look", "prompt": "child task", "subagent_type": "general"})
    assert "Real time" in notes(agent.turn(task, None)[1])[0]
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
    assert "Summary covers Monday 2026-12-14 22:50 to 22:55." in notes(model.requests[-1])[0]
    assert_only_appended(model.requests[-2:])
