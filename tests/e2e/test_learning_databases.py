"""As test_learning.py, for the agents that keep their sessions in a database."""

import json
import re
import shutil
import time

import pytest

from timeaware.runtime.base.durations import HOUR

from .conversation import last_text
from .model import Use
from .terminal import ESCAPE
from .test_learning import (
    approve,
    assert_learnt_as_recorded,
    pytest_that_fails,  # noqa: F401
    remembered,
    rows,
    with_subagent,
)
from .watched import Watched

pytestmark = pytest.mark.tools
FAILURES = ("pytest", "failed", False), ("pytest", "failed", True)
ENDINGS = *FAILURES, ("endless", "interrupted", False), ("sleep", "timed-out", False)
JOB = "job", "failed", False


@pytest.fixture(autouse=True)
def programs(box):
    box.program("endless", "touch began; sleep 60")
    box.program("job", "sleep 3; exit 4")


def stop_a_command(session):
    session.turn("stop it", session.agent.shell("endless"), until="working")
    session.wait_for_file("began")
    if session.agent.id == "hermes":
        session.terminal.press("\x03")  # Ctrl-C
    else:
        session.terminal.press(ESCAPE)
        session.terminal.wait_for("again to interrupt")
        session.terminal.press(ESCAPE)
    session.wait_for_status("interrupted")


def test_opencode_1(box, start, open_terminal, model):
    agent = start("opencode")
    agent.environ["OPENCODE_PERMISSION"] = json.dumps({"bash": {"touch *": "ask"}})
    opencode = Watched(agent, open_terminal)
    with_subagent(model, [agent.shell("pytest")])
    task = Use("task", {"description": "d", "prompt": "child-task", "subagent_type": "general"})
    slow = Use("bash", {"command": "sleep 60", "description": "d", "timeout": 200})
    script = agent.shell("pytest | tail"), [agent.shell("pytest"), agent.read("none")], slow, task
    opencode.turn("main-task", agent.shell("touch a"), *script, until="needs-approval")
    approve(opencode, "Allow once")
    opencode.wait_for_status("waiting")
    stop_a_command(opencode)
    opencode.terminal.kill()
    opencode.wait_for_status("ended")
    assert_learnt_as_recorded(box, "opencode", *ENDINGS, ("touch", "ok", False), untimed=["read"])
    assert any(wait["exact"] for wait in rows(box, "wait"))


@pytest.mark.parametrize("name", ["opencode", "opencode2", "kilo"])
def test_a_fork_counts_once(box, start, name):
    agent = start(name)
    box.timeaware("setup", agent.id, "--yes")
    agent.turn(agent.shell("pytest"))
    agent.recipe = agent.recipe._replace(resume="--continue --fork")
    agent.turn(agent.shell("touch a"), resume=True)
    # The hook also times the agent's preparing of its first command, which is slow under load.
    assert_learnt_as_recorded(box, agent.id, FAILURES[0], ("touch", "ok", False), slack=3000)


def test_opencode_2(box, start, open_terminal, model):
    agent = start("opencode2")
    opencode = Watched(agent, open_terminal)
    with_subagent(model, [agent.shell("pytest")])
    task = Use("subagent", {"agent": "general", "description": "d", "prompt": "child-task"})
    slow = Use("shell", {"command": "sleep 60", "timeout": 200})
    job = Use("shell", {"command": "job", "background": True})
    script = agent.shell("pytest | tail"), [agent.shell("pytest"), agent.read("none")], slow, job
    opencode.turn("main-task", *script, task, agent.shell("sleep 3"))
    stop_a_command(opencode)
    opencode.terminal.kill()
    opencode.wait_for_status("ended")
    assert_learnt_as_recorded(box, "opencode", *ENDINGS, JOB, untimed=["read", "job"])


def test_only_its_log_parts_a_run_of_opencode_2_from_the_approval(box, start, open_terminal):
    agent = start("opencode2")
    box.write(".config/opencode/opencode.json", {"permission": {"bash": {"pytest*": "ask"}}})
    opencode = Watched(agent, open_terminal)
    opencode.turn("ask", agent.shell("pytest"), until="needs-approval")
    approve(opencode, "Allow once")
    opencode.wait_for_status("waiting")
    opencode.terminal.kill()
    opencode.wait_for_status("ended")
    assert_learnt_as_recorded(box, "opencode", FAILURES[0])
    assert [wait["exact"] for wait in rows(box, "wait")] == [True]

    shutil.rmtree(box.home / ".local/share/opencode/log")
    shutil.rmtree(box.state)
    (learnt,) = box.timeaware("learn", "opencode", "--json").json["agents"]
    assert (learnt["calls"], learnt["calls_without_duration"], remembered(box)) == (1, 1, [])


def test_what_opencode_2_copies_from_version_1_counts_once(box, start, monkeypatch):
    for name in "opencode", "opencode2":
        agent = start(name)
        agent.turn(agent.shell("pytest"), resume=name == "opencode2")
    monkeypatch.setenv("TIMEAWARE_NOW", str(time.time() + 2 * HOUR))  # The last turn is then over.
    (learnt,) = box.timeaware("learn", "opencode", "--json").json["agents"]
    assert (learnt["calls"], learnt["passed_over"], len(rows(box, "prompt"))) == (2, {}, 2)


def test_hermes(box, start, open_terminal, model):
    def wait_for_the_job():
        job = re.search(r"proc_\w+", last_text(model.requests[-1]))[0]
        model.script.insert(0, Use("process", {"action": "wait", "session_id": job}))

    agent = start("hermes")
    config = box.home / ".hermes/config.yaml"
    config.write_text(config.read_text() + "approvals:\n  mode: manual\n  timeout: 300\n")
    box.write(".profile", f'PATH="{box.bin}:$PATH"\n')  # Its shell is a login shell.
    hermes = Watched(agent, open_terminal)
    with_subagent(model, [agent.shell("pytest")])
    slow = Use("terminal", {"command": "sleep 60", "timeout": 1})
    job = Use("terminal", {"command": "job", "background": True})
    together = [agent.shell("pytest"), agent.read("none"), agent.shell("sleep 1")]
    task = Use("delegate_task", {"goal": "child-task"})
    script = agent.shell("pytest | tail"), together, slow, job, wait_for_the_job, task
    asks, outlasts_the_subagent = agent.shell("rm -rf build"), agent.shell("sleep 6")
    hermes.turn("main-task", asks, *script, outlasts_the_subagent, until="needs-approval")
    approve(hermes, "Allow once")
    hermes.wait_for_status("waiting")
    hermes.let_pass(3)
    stop_a_command(hermes)
    hermes.terminal.leave()
    assert_learnt_as_recorded(box, "hermes", *ENDINGS, JOB, untimed=["rm"])
    assert [row["duration_ms"] for row in rows(box, "call") if row["task"] == "rm"] == [None]
