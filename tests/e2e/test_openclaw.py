import json
import os
import re

import pytest

from .conversation import last_text, notes
from .model import Use
from .readings import PIPED_FAILURE, endings, fake_pytest, status

pytestmark = pytest.mark.tools
MANIFEST = "openclaw.plugin.json"


def test_how_calls_end_with_an_allow_list_and_the_users_zone(box, start, model):
    agent = start("openclaw")
    path = box.home / ".openclaw/openclaw.json"
    config = json.loads(path.read_text()) | {"plugins": {"allow": ["memory-core"]}}
    config["agents"]["defaults"]["userTimezone"] = "Asia/Tokyo"
    box.write(path, config)
    agent.set_up()
    fake_pytest(box)
    box.program("job", "sleep 4; exit 4")
    poll = Use("process", {"action": "poll", "timeout": 30_000})

    def name_the_job():
        said = last_text(model.requests[-1])
        poll.arguments["sessionId"] = re.search(r"still running \(session ([\w-]+)", said)[1]

    slow = Use("exec", {"command": "sleep 60", "timeoutSeconds": 1})
    job = Use("exec", {"command": "job", "yieldMs": 10})
    requests = agent.turn(agent.shell(PIPED_FAILURE), slow, job, name_the_job, poll)
    assert "Tuesday 2026-12-15 15:50 +09:00" in notes(requests[1])[0]
    assert set(endings(agent)) == {
        ("pytest", "failed", 0),
        ("sleep", "timed-out", None),
        ("job", "failed", 4),
        ("process", "ok", None),
    }
    assert status(agent) == "ended"


def test_the_config_is_valid_at_every_step_of_setup_and_uninstall(box, start, monkeypatch):
    agent = start("openclaw")
    plugin = box.home / ".openclaw/extensions/timeaware"
    files = [box.home / ".openclaw/openclaw.json", plugin / "index.mjs", plugin / MANIFEST]

    def state():
        return [path.read_bytes() if path.exists() else None for path in files]

    states = [state()]

    def validating(real):
        def step(*paths, **options):
            real(*paths, **options)
            if state() not in states:
                box.run([agent.program, "config", "validate"], environ=agent.environ)
            if state() != states[-1]:
                states.append(state())

        return step

    with monkeypatch.context() as patch:
        for name in "replace", "unlink", "remove":
            patch.setattr(os, name, validating(getattr(os, name)))
        agent.set_up()
        box.timeaware("uninstall", "--yes")
    assert len(states) == 1 + 2 * len(files)
    assert states == states[::-1], "uninstall retraces setup's steps"


def test_an_edited_plugin_that_uninstall_keeps_leaves_the_config_valid(box, start):
    agent = start("openclaw")
    agent.set_up()
    plugin = box.home / ".openclaw/extensions/timeaware/index.mjs"
    plugin.write_text(plugin.read_text() + "// mine\n")
    box.timeaware("uninstall", "--yes")
    assert plugin.exists()
    box.run([agent.program, "config", "validate"], environ=agent.environ)
