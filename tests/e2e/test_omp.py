"""oh-my-pi as a person uses it, and beside Pi in one folder."""

import shutil

import pytest

from .conversation import notes
from .model import Use
from .terminal import ENTER, ESCAPE
from .watched import Watched

pytestmark = pytest.mark.tools


def bash(command, **options):
    return Use("bash", {"command": command, **options})


def test_an_approval_jobs_escape_an_error_and_the_ends(box, start, open_terminal):
    def approve(prompt, call):
        omp.turn(prompt, call, until="needs-approval")
        terminal.wait_for("Deny")
        terminal.press(ENTER)

    def last_outcome_is(outcome):
        terminal.wait_until(lambda: [call["outcome"] for call in omp.calls()][-1:] == [outcome])

    box.program("held", "touch began; until [ -e go ]; do sleep 0.1; done; rm go began; exit 3")
    omp = Watched(start("omp"), open_terminal, "--approval-mode", "always-ask")
    terminal = omp.terminal
    approve("start a job", bash("held", **{"async": True}))
    last_outcome_is("running")
    omp.wait_for_status("waiting")
    (box.project / "go").touch()
    last_outcome_is("failed")
    assert omp.calls()[-1]["exit_code"] == 3 and box.rows("wait")[0]["exact"]
    terminal.wait_until(lambda: omp.endings() == ["done"] * 2)
    assert [row["human"] for row in box.rows("prompt")] == [True, False]

    approve("stop a call", bash("held"))
    omp.wait_for_file("began")
    terminal.press(ESCAPE)
    omp.wait_for_status("interrupted")
    last_outcome_is("interrupted")

    omp.turn("meet an error", *[400] * 10, until="error")
    terminal.enter("/new")
    terminal.wait_until(lambda: omp.statuses() == ["ended", "waiting"])
    terminal.kill()
    omp.wait_for_status("ended")


def test_a_time_out_and_a_subagent(box, start):
    agent = start("omp")
    in_front = {"async": {"enabled": False}, "bash": {"autoBackground": {"enabled": False}}}
    box.write(".omp/agent/config.yml", in_front)
    agent.set_up()
    task = Use("task", {"context": "none", "tasks": [{"task": "look"}]})
    finish = Use("yield", {"data": "seen"})
    agent.turn(bash("sleep 60", timeout=1), task, bash("true"), finish)
    rows = [(row["tool"], row["outcome"], bool(row["subagent"])) for row in box.rows()]
    assert rows[:2] == [("bash", "timed-out", False), ("bash", "ok", True)]
    assert len({row["session"] for row in box.rows()}) == len(box.rows("session_end")) == 1


def test_pi_and_oh_my_pi_each_speak_once_in_a_folder_that_they_share(box, start, monkeypatch):
    agents = start("pi"), start("omp")
    shared = shutil.copytree(box.home / ".omp/agent", box.home / ".pi/agent", dirs_exist_ok=True)
    monkeypatch.setenv("PI_CODING_AGENT_DIR", str(shared))
    for agent in agents:
        agent.set_up("--set", "interval=every")
    for agent in agents:
        assert len(notes(agent.turn(agent.shell("true"))[-1])) == 2
        assert "extension" not in agent.ran.err.lower()
    for kind in "prompt", "call":
        assert [row["agent"] for row in box.rows(kind)] == ["omp", "pi"]
