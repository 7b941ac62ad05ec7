"""Qwen Code as a person uses it: who is waiting, and how each call really ended."""

import pytest

from .model import Use
from .terminal import ENTER, ESCAPE
from .watched import Watched

pytestmark = pytest.mark.tools


def test_an_approval_calls_cut_short_an_error_and_the_ends(box, start, open_terminal):
    def shell(command, **options):
        return Use("run_shell_command", {"command": command, **options})

    box.program("held", "touch began; until [ -e go ]; do sleep 0.1; done; rm go began")
    qwen = Watched(start("qwen"), open_terminal)
    terminal = qwen.terminal
    follow = "tail -f /dev/null"  # It only reads, and so needs no approval.
    qwen.turn("approve", shell(follow, timeout=500), shell("held"), until="needs-approval")
    terminal.wait_for("allow once")
    terminal.press(ENTER)
    qwen.wait_for_file("began")
    assert qwen.statuses() == ["working"] and box.rows("wait")[0]["exact"]
    terminal.press(ESCAPE)
    qwen.wait_for_status("interrupted")
    assert [call["outcome"] for call in qwen.calls()] == ["timed-out", "interrupted"]

    qwen.turn("meet an error", *[400] * 10, until="error")
    assert [row["human"] for row in box.rows("prompt")] == [True, True]
    terminal.enter("/clear")
    terminal.wait_until(lambda: len(qwen.statuses()) == 2 and qwen.statuses()[0] == "ended")

    # Last, since a job's end makes Qwen Code start a turn by itself.
    terminal.prompt("start a job", shell("ls", is_background=True))
    terminal.wait_until(lambda: len(box.rows()) == 3)
    assert [call["outcome"] for call in qwen.calls()] == ["running"]
    terminal.kill()
    qwen.wait_for_status("ended")
