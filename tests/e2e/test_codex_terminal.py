"""Codex as a person uses it: who is waiting, and how each call really ended."""

import json
import os
import re
import signal
import subprocess
import time

import pytest

from tests import homes

from .model import Use
from .terminal import ENTER, ESCAPE, INTERACTIVE
from .watched import GAP, Watched, until_exists

pytestmark = pytest.mark.tools
ESCALATED = {"sandbox_permissions": "require_escalated", "justification": "why"}


@pytest.fixture
def codex(start, open_terminal):
    return Watched(start("codex"), open_terminal)


def run(command, **options):
    return Use("exec_command", {"cmd": command, **options})


def held(name, then="true"):
    return f"touch {name}.began; {until_exists(name)}; {then}"


def release(session, name, call_id):
    """Waits until Codex has written the command's end down."""
    (session.box.project / name).touch()
    (transcript,) = session.box.home.glob(".codex/sessions/**/*.jsonl")
    item = f'"CommandExecution","id":"{call_id}"'
    session.terminal.wait_until(lambda: item in transcript.read_text())


def test_approvals_escape_errors_and_ends(box, codex):
    terminal = codex.terminal
    codex.turn("approve", run("touch a", **ESCALATED), until="needs-approval")
    codex.let_pass(GAP + 1)
    assert codex.statuses() == ["needs-approval"] and not (box.project / "a").exists()
    terminal.press(ENTER)
    codex.wait_for_status("waiting")
    assert "since the last activity" in codex.last_note
    assert codex.calls()[-1]["outcome"] == "ok" and box.rows("wait")[0]["exact"]

    codex.turn("refuse", run("touch b", **ESCALATED), until="needs-approval")
    terminal.wait_for("Would you like to run")
    terminal.press(ESCAPE)
    codex.wait_for_status("interrupted")

    codex.turn("stop a call", run(held("c"), yield_time_ms=30000), until="working")
    codex.wait_for_file("c.began")
    codex.let_pass(1)
    terminal.press(ESCAPE)
    codex.wait_for_status("interrupted")
    codex.let_pass(GAP)
    note = codex.turn("meet an error", 400, until="error")
    assert "since the last activity" in note and "Still running when last seen" in note
    assert [call["outcome"] for call in codex.calls()] == ["ok", "running"]

    terminal.leave()
    assert codex.statuses() == ["ended"]
    assert codex.endings() == ["done", "interrupted", "interrupted", "error"]
    assert codex.calls()[-1]["outcome"] in ("interrupted", "unknown"), "It ends with Codex."

    codex.reopen()
    codex.turn("be killed", run("touch d", **ESCALATED), until="needs-approval")
    codex.terminal.kill(signal.SIGHUP)
    codex.wait_for_status("ended")


def test_commands_that_outlive_their_call_are_listed_once(box, codex, model):
    def poll():
        name = re.findall(r"session ID (\d+)", json.dumps(model.requests[-1]))[-1]
        model.script.append(Use("write_stdin", {"session_id": int(name), "yield_time_ms": 30000}))

    codex.turn("never polled", run(held("a", "false"), yield_time_ms=1000))
    (job,) = codex.calls()
    assert job["outcome"] == "running"
    release(codex, "a", job["tool_use_id"])
    work = str(box.program("work", "sleep 2"))
    assert "In the background, " in codex.turn("polled", run(work, yield_time_ms=500), poll)
    assert "That call took" in codex.last_note

    codex.turn("polled in the next turn", run(held("b"), yield_time_ms=500))
    codex.turn("now", (box.project / "b").touch, poll)
    endings = [(call["outcome"], call["exit_code"]) for call in codex.calls()]
    assert endings == [("failed", 1), ("ok", 0), ("unknown", 0)], "A `;` hides touch's status."

    failing = [run("ls nothing", workdir=str(folder)) for folder in (box.bin, box.project)]
    codex.turn("in two folders", *failing)
    assert not any("Same call" in row["text"] for row in box.rows("note"))
    codex.turn("and again", failing[0])
    assert "Same call failed the same way" in codex.last_note


def test_an_upgrade_without_consent_asks_nothing_and_still_knows_escape(box, start, open_terminal):
    agent = start("codex")
    homes.first_setup(box, "codex with a model", model=agent.model.url).unpack()
    codex = Watched(agent, open_terminal, trust=False)
    assert "Real time" in codex.turn("stop a call", run(held("a")), until="working")
    codex.wait_for_file("a.began")
    codex.terminal.press(ESCAPE)
    codex.wait_for_status("interrupted")
    codex.turn("go on")
    assert codex.endings() == ["interrupted", "done"]
    codex.terminal.leave()
    codex.wait_for_status("ended")
    assert not box.rows("session_end")


def test_under_the_daemon_a_session_outlives_its_terminal(box, start, open_terminal, monkeypatch):
    agent = start("codex")
    monkeypatch.setitem(INTERACTIVE, "codex", INTERACTIVE["codex"]._replace(arguments=""))
    box.timeaware("setup", "codex", "--yes", "--trust")
    command = [agent.program, "app-server", "--listen", "unix://", "--disable", "plugins"]
    apart = {"stdin": subprocess.DEVNULL, "start_new_session": True}
    with subprocess.Popen(command, env=os.environ | agent.environ, **apart) as daemon:
        try:
            while not (box.home / ".codex/app-server-control/app-server-control.sock").exists():
                assert daemon.poll() is None
                time.sleep(0.05)
            codex = Watched(agent, open_terminal)
            codex.turn("hello there")
            codex.terminal.kill()
            assert codex.statuses() == ["waiting"]
        finally:
            os.killpg(daemon.pid, signal.SIGKILL)
    codex.wait_for_status("ended")
