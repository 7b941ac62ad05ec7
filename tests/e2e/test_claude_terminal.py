"""Claude Code as a person uses it: who is waiting, and how each call really ended."""

import signal

import pytest

from .model import Use
from .terminal import ENTER, ESCAPE
from .watched import GAP, Watched, until_exists

pytestmark = pytest.mark.tools


@pytest.fixture
def claude(box, start, open_terminal):
    box.program("held", f"touch began; {until_exists('go')}; rm go began")
    box.program("pytest", "sleep 3; echo '=== 1 failed, 7 passed in 3.02s ==='; exit 1")
    allowed = ["Bash(held)", "Bash(pytest)", "Bash(pytest *)", "Bash(sleep *)"]
    return Watched(start("claude"), open_terminal, "--allowedTools", *allowed)


def bash(command, **options):
    return Use("Bash", {"command": command, **options})


def test_approvals_and_escape(box, claude):
    terminal = claude.terminal
    job = bash("sleep 1", run_in_background=True)
    claude.turn("approve", job, bash("touch a; held"), until="needs-approval")
    claude.let_pass(GAP + 1)
    assert claude.statuses() == ["needs-approval"] and not (box.project / "a").exists()
    terminal.press(ENTER)
    claude.wait_for_file("began")
    claude.wait_for_status("working")
    (box.project / "go").touch()
    claude.wait_for_status("waiting")
    assert "since the last activity" in claude.last_note and "Still" not in claude.last_note
    assert claude.calls()[-1]["outcome"] == "ok" and box.rows("wait")[0]["exact"]

    claude.turn("refuse", bash("touch b"), until="needs-approval")
    terminal.wait_for("Do you want to proceed?")
    terminal.press(ESCAPE)
    claude.wait_for_status("interrupted")

    claude.turn("stop a call", bash("held"), until="working")
    claude.wait_for_file("began")
    claude.let_pass(GAP + 1)
    told = len(box.rows("note"))
    terminal.enter("a word meanwhile")
    terminal.wait_until(lambda: sum(row["human"] for row in box.rows("prompt")) == 4)
    terminal.press(ESCAPE)  # The waiting prompt starts a turn, with no hook.
    claude.wait_for_status("waiting")
    assert not any("since the last" in row["text"] for row in box.rows("note")[told:])
    stopped = claude.calls()[-1]
    assert (stopped["task"], stopped["outcome"]) == ("held", "interrupted")
    assert stopped["duration_ms"] > GAP * 1000

    (box.project / "began").unlink()
    claude.turn("stop another", bash("held"), until="working")
    claude.wait_for_file("began")
    terminal.press(ESCAPE)
    claude.wait_for_status("interrupted")
    claude.let_pass(GAP)
    note = claude.turn("go on")
    assert "since the last activity" in note and "Up to" not in note
    assert [call["outcome"] for call in claude.calls()[2:]] == ["interrupted"] * 2
    assert claude.endings() == ["done", "interrupted", "interrupted", "done", "interrupted", "done"]


def test_jobs_errors_and_ends(box, claude, model):
    def stop_the_job():
        (output,) = set(box.folder.glob("tmp/**/tasks/*.output")) - outputs
        model.script.append(Use("TaskStop", {"task_id": output.stem}))

    def last_outcome_is(outcome):
        claude.terminal.wait_until(lambda: claude.calls()[-1]["outcome"] == outcome)
        claude.wait_for_status("waiting")

    claude.turn("time out", bash("held", timeout=1000))
    assert "That call is still running after" in claude.last_note
    assert claude.calls()[-1]["outcome"] == "running"
    (box.project / "go").touch()
    last_outcome_is("ok")

    claude.turn("fail unseen", bash("pytest | tail", run_in_background=True), bash("sleep 6"))
    job, beside = claude.calls()[-2:]
    assert (job["task"], job["outcome"]) == ("pytest", "failed")
    assert job["finished_at"] < beside["finished_at"], "It is told only after the call beside it."
    assert "In the background, pytest took" in claude.last_note

    outputs = set(box.folder.glob("tmp/**/tasks/*.output"))
    claude.turn("stop a job", bash("held", run_in_background=True), stop_the_job)
    assert [call["outcome"] for call in claude.calls()[-2:]] == ["interrupted", "ok"]

    task = {"description": "look", "prompt": "child task", "run_in_background": True}
    claude.turn("delegate", Use("Agent", task))
    last_outcome_is("ok")
    assert box.rows()[-1]["outcome"] == "running"
    claude.terminal.wait_for('Agent "look" finished')
    claude.wait_for_status("waiting")
    assert sum(row["human"] for row in box.rows("prompt")) == 4

    claude.turn("meet an error", *[400] * 10, until="error")
    assert claude.endings()[-1] == "error"
    claude.terminal.enter("/clear")
    claude.terminal.wait_until(lambda: claude.statuses() == ["ended", "waiting"])
    assert "Real time" in claude.turn("afresh")
    claude.terminal.leave()
    assert claude.statuses() == ["ended"] * 2 and len(box.rows("session_end")) == 2

    for how, outcomes in (signal.SIGHUP, ["interrupted"]), (signal.SIGKILL, []):
        (box.project / "began").unlink()
        claude.reopen()
        claude.turn("be killed", bash("held"), until="working")
        claude.wait_for_file("began")
        claude.let_pass(1)  # It writes its transcript a little later.
        claude.terminal.kill(how)
        claude.wait_for_status("ended")
        assert [call["outcome"] for call in claude.calls()] == outcomes
    (box.project / "go").touch()
