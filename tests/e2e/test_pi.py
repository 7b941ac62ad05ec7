"""Pi over its RPC mode: a note, once sent, is sent again with the same bytes."""

import json
import os
import subprocess
import threading

import pexpect
import pytest

from timeaware.runtime.base.durations import MINUTE

from .conversation import assert_only_appended, messages, notes

pytestmark = pytest.mark.tools
TEST_COMMANDS = """export default function (pi) {
  pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });
  pi.registerCommand("back", { handler: (id, ctx) => ctx.navigateTree(id, { summarize: false }) });
}"""


class Rpc:
    def __init__(self, agent):
        self.agent = agent
        command = [agent.program, "--model", "mock/mock", "--mode", "rpc"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(command, env=os.environ | agent.environ, text=True, **pipes)
        self.watchdog = threading.Timer(120, self.process.kill)
        self.watchdog.start()

    def send(self, until="response", **message):
        print(json.dumps(message), file=self.process.stdin, flush=True)
        return next(m for m in map(json.loads, self.process.stdout) if m["type"] == until)

    def prompt(self, text, *script):
        """Each comes late enough to earn a stamp."""
        self.agent.model.script = list(script)
        self.send("agent_settled", type="prompt", message=text)
        self.agent.model.clock.advance(11 * MINUTE)
        return self.agent.model.requests[-1]

    def close(self):
        self.watchdog.cancel()
        self.process.kill()
        self.process.communicate()


@pytest.fixture
def pi(box, start):
    agent = start("pi")
    agent.set_up()
    box.write(".pi/agent/extensions/test-commands.js", TEST_COMMANDS)
    rpc = Rpc(agent)
    yield rpc
    rpc.close()


def test_retry_reload_clone_and_resume_replay_the_same_bytes(pi, model):
    pi.prompt("one", 500, pi.agent.shell("true", 11 * MINUTE))
    assert messages(model.requests[0]) == messages(model.requests[1]), "the retry"
    original = pi.send(type="get_state")["data"]["sessionFile"]
    pi.send(type="prompt", message="/again")
    before_clone = pi.prompt("two")
    pi.send(type="clone")
    assert len(notes(pi.prompt("three"))) == 4
    assert_only_appended(model.requests)
    pi.send(type="switch_session", sessionPath=original)
    assert_only_appended([before_clone, pi.prompt("four")])
    assert len({json.dumps(request["system"]) for request in model.requests}) == 1


@pytest.mark.parametrize("how", ["fork", "tree"])
def test_going_back_keeps_earlier_notes_and_tells_the_time_again(pi, clock, how):
    first = pi.prompt("one")
    pi.prompt("two")
    clock.advance(-11 * MINUTE)  # Too soon for a stamp, had the last one not been left behind.
    entry = pi.send(type="get_fork_messages")["data"]["messages"][-1]
    assert entry["text"] == "two"
    if how == "fork":
        pi.send(type="fork", entryId=entry["entryId"])
    else:
        pi.send(type="prompt", message=f"/back {entry['entryId']}")
    again = pi.prompt("two again")
    assert_only_appended([first, again])
    assert notes(again)[1].startswith("[timeaware] Monday 2026-12-14 23:01")


def test_the_summary_carries_its_range(pi):
    pi.prompt("one " * 50)
    pi.prompt("two " * 50)
    assert pi.send(type="compact")["success"]
    after, later = pi.prompt("three"), pi.prompt("four")
    summary = messages(after)[0]["content"][0]["text"]
    assert summary.count("Summary covers") == 1
    assert summary.index("<summary>") < summary.index("[timeaware]")
    assert_only_appended([after, later])


def test_the_command_sets_shows_and_has_a_menu(box, pi):
    def ui(**message):
        return pi.send("extension_ui_request", **message)

    def answer(request, value):
        return ui(type="extension_ui_response", id=request["id"], value=value)

    pi.prompt("one")
    assert "gap = 2h" in ui(type="prompt", message="/timeaware gap 2 hours")["message"]
    assert "Did you mean gap?" in ui(type="prompt", message="/timeaware gapp 1h")["message"]
    menu = ui(type="prompt", message="/timeaware")
    assert menu["options"] == ["interval (now 10m)", "gap (now 2h)", "timezone (now local)", "show"]
    intervals = answer(menu, menu["options"][0])
    assert "interval = 0s" in answer(intervals, "every message")["message"]
    custom = answer(answer(ui(type="prompt", message="/timeaware"), "timezone"), "custom")
    assert "Asia/Tokyo" in answer(custom, "tokyo")["message"]
    shown = ui(type="prompt", message="/timeaware show")["message"]
    assert "Next stamp: with the next message" in shown
    assert "Recent notes:\n[timeaware] Monday" in shown
    assert box.timeaware("config", "--agent", "pi", "gap").out == "2h\n"


@pytest.mark.parametrize("visible", [True, False])
def test_the_person_sees_the_note_unless_it_is_hidden(start, visible):
    agent = start("pi")
    agent.set_up("--set", f"visible={visible}")
    environ = os.environ | agent.environ | {"TERM": "xterm-256color"}
    with pexpect.spawn(
        str(agent.program), ["--model", "mock/mock", "hello"], env=environ, timeout=60
    ) as screen:
        screen.expect("done")
        assert (b"[timeaware] Monday 2026-12-14 22:50" in screen.before) == visible
    assert len(notes(agent.model.requests[0])) == 1
