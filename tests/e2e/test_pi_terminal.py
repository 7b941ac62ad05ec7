"""Pi as a person uses it: who is waiting, and how each call really ended."""

import signal

import pytest

from .model import Use
from .terminal import ENTER, ESCAPE
from .watched import GAP, Watched, until_exists

pytestmark = pytest.mark.tools
# Pi asks for no approval itself.
GATE = """export default function (pi) {
  pi.on("tool_call", async ({ input }, ctx) => {
    if (input.command?.includes("gated") && !(await ctx.ui.confirm("Allow it?", "")))
      return { block: true };
  });
  pi.registerTool({
    name: "pick", label: "pick", description: "Asks.", parameters: { type: "object" },
    execute: async (_id, _input, _signal, _update, ctx) => {
      await ctx.ui.confirm("This one?", "");
      return { content: [{ type: "text", text: "yes" }] };
    },
  });
}"""


@pytest.fixture
def pi(box, start, open_terminal):
    box.program("held", f"touch began; {until_exists('go')}")
    box.program("pytest", "echo '=== 1 failed, 7 passed in 0.02s ==='; exit 1")
    box.write(".pi/agent/extensions/gate.js", GATE)
    return Watched(start("pi"), open_terminal)


def bash(command, **options):
    return Use("bash", {"command": command, **options})


def test_approvals_and_escape(box, pi):
    terminal = pi.terminal
    pi.turn("approve", bash("touch gated"), until="needs-approval")
    pi.let_pass(GAP + 1)
    terminal.press(ENTER)
    pi.wait_for_status("waiting")
    assert "since the last activity" in pi.last_note
    (wait,), (call,) = box.rows("wait"), pi.calls()
    assert wait["exact"] and call["outcome"] == "ok" and call["duration_ms"] < GAP * 1000

    pi.turn("a tool that asks", Use("pick", {}), until="needs-approval")
    pi.let_pass(1)
    terminal.press(ENTER)
    pi.wait_for_status("waiting")
    assert pi.calls()[-1]["duration_ms"] is None, "It was the person's time."

    pi.turn("stop a call", bash("held"), until="working")
    pi.wait_for_file("began")
    terminal.enter("/timeaware")
    terminal.wait_for("timezone")
    pi.let_pass(1)
    assert pi.statuses() == ["working"]
    terminal.press(ESCAPE)
    terminal.wait_until(lambda: "timezone" not in terminal.text)
    terminal.press(ESCAPE)
    pi.wait_for_status("interrupted")
    assert "That call was interrupted after" in pi.turn("go on")
    assert pi.calls()[-1]["outcome"] == "interrupted" and len(box.rows("wait")) == 2
    assert pi.endings() == ["done", "done", "interrupted", "done"]


def test_time_outs_errors_and_ends(box, pi):
    pi.turn("time out", bash("held", timeout=1))
    assert "That call timed out after" in pi.last_note
    # Pi has no background jobs of its own, so nothing tells how this one ends.
    pi.turn("fail unseen", bash("pytest >/dev/null 2>&1 &"), *[bash("pytest | tail")] * 2)
    assert "Same call failed the same way" in pi.last_note
    assert [call["outcome"] for call in pi.calls()] == ["timed-out", "running", "failed", "failed"]

    pi.turn("meet an error", 400, until="error")
    pi.terminal.leave()
    assert pi.statuses() == ["ended"] and len(box.rows("session_end")) == 1
    assert pi.endings() == ["done", "done", "error"]

    pi.reopen()
    pi.turn("be killed", bash("touch gated"), until="needs-approval")
    pi.terminal.kill(signal.SIGKILL)
    pi.wait_for_status("ended")


def test_a_prompt_typed_meanwhile_joins_the_turn(box, pi):
    pi.turn("begin", bash("held"), bash("touch gated"), until="working")
    pi.let_pass(GAP)
    pi.terminal.enter("a word meanwhile")
    pi.terminal.wait_for("Steering")
    (box.project / "go").touch()
    pi.wait_for_status("needs-approval")
    (session,) = box.timeaware("sessions", "--json").json["sessions"]
    assert len(box.rows("prompt")) == 2 and session["turn_seconds"] >= GAP
