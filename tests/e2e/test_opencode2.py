"""OpenCode 2: its terminal, its jobs and subagents, and the service that its clients share."""

import json
import os
import shlex
import signal
import socket
import subprocess
import time

import pytest

from timeaware.health.live.model import DONE_BLOCK
from timeaware.runtime.base.durations import MINUTE

from .conversation import assert_only_appended, last_text, notes
from .model import Use
from .readings import PIPED_FAILURE, calls, endings, fake_pytest, status
from .terminal import ENTER, ESCAPE, INTERACTIVE
from .watched import until_exists

pytestmark = pytest.mark.tools
CHILD = {"agent": "general", "description": "look", "prompt": "child task"}
ASKS_BEFORE_TOUCH = {"permission": {"bash": {"touch *": "ask"}}}
SERVICE_RECORD = ".local/state/opencode/service.json"
SLOW_HOOK = 'await ctx.tool.hook("execute.after", () => new Promise((go) => setTimeout(go, 1000)));'
PING_TOOL = """
const input = { type: "object", properties: {} };
const execute = async () => ({ content: "pong" });
await ctx.tool.transform((all) => all.add({ name: "ping", description: "Pings.", input, execute }));
"""
SENDS_A_PROMPT = """
await ctx.tool.hook("execute.before", ({ sessionID }) =>
  ctx.session.prompt({ sessionID, text: "and then this", delivery: "DELIVERY" }));
"""


@pytest.fixture
def agent(start):
    opencode = start("opencode2")
    opencode.set_up()
    return opencode


def reaches(terminal, wanted):
    terminal.wait_until(lambda: status(terminal.agent) == wanted)


def add_plugin(box, setup):
    """A neighbour of ours, whose hooks run first."""
    plugin = f'export default {{ id: "other", async setup(ctx) {{ {setup} }} }};'
    box.write(".config/opencode/plugins/other.js", plugin)


def in_background(command):
    return Use("shell", {"command": command, "background": True})


def test_how_calls_and_turns_end_in_its_terminal(box, agent, clock, open_terminal):
    box.write(".config/opencode/opencode.json", ASKS_BEFORE_TOUCH)
    fake_pytest(box)
    terminal = open_terminal(agent)
    slow = Use("shell", {"command": "sleep 60", "timeout": 200})
    missing, piped = agent.read(box.project / "missing.txt"), agent.shell(PIPED_FAILURE)
    terminal.prompt(
        "first", missing, Use("unknown", {}), slow, piped, piped, agent.shell("touch a")
    )
    reaches(terminal, "needs-approval")
    assert "Same call failed the same way" in notes(agent.model.requests[-1])[-1]
    terminal.wait_for("Allow once")
    clock.advance(45 * MINUTE)
    terminal.press(ENTER)
    reaches(terminal, "waiting")
    assert "45m since the last activity" in notes(agent.model.requests[-1])[-1]
    assert [row["exact"] for row in box.rows("wait")] == [True]
    assert "Real time" not in terminal.text, "a prompt's note is not shown as the person's words"

    terminal.prompt("second", agent.shell("echo > begun; sleep 60"))
    terminal.wait_until((box.project / "begun").exists)
    terminal.press(ESCAPE)
    terminal.wait_for("again to interrupt")
    terminal.press(ESCAPE)
    reaches(terminal, "interrupted")

    terminal.prompt("third", 400)
    reaches(terminal, "error")

    terminal.prompt("fourth", agent.shell("touch refused"))
    terminal.wait_for("Allow once")
    reaches(terminal, "needs-approval")
    terminal.press(ESCAPE)
    reaches(terminal, "interrupted")
    terminal.kill()
    reaches(terminal, "ended")
    assert endings(agent) == [
        ("read", "failed", None),
        ("unknown", "failed", None),
        ("sleep", "timed-out", None),
        ("pytest", "failed", 0),
        ("pytest", "failed", 0),
        ("touch", "ok", 0),
        ("sleep", "interrupted", None),
        ("touch", "interrupted", None),
    ]


def test_a_question_is_a_wait(box, agent, clock, open_terminal):
    options = [{"label": label, "description": label} for label in ("left", "right")]
    question = {"question": "Which way?", "header": "Way", "options": options}
    terminal = open_terminal(agent)
    terminal.prompt("ask me", Use("question", {"questions": [question]}))
    terminal.wait_for("Which way?")
    reaches(terminal, "needs-approval")
    clock.advance(5 * MINUTE)
    terminal.press(ENTER)
    reaches(terminal, "waiting")
    assert [row["exact"] for row in box.rows("wait")] == [True]
    assert endings(agent) == [("question", "ok", None)]


def test_a_jobs_end_is_recorded_and_wakes_no_person(box, agent, clock, open_terminal):
    fake_pytest(box)
    box.program("make", f"{until_exists('go')}; exit 4")
    terminal = open_terminal(agent)
    terminal.prompt("start two jobs", in_background(PIPED_FAILURE), in_background("make check"))
    reaches(terminal, "waiting")
    assert endings(agent)[1] == ("make check", "running", None)
    clock.advance(7 * MINUTE)
    turns = len(box.rows("turn_end"))
    (box.project / "go").touch()
    terminal.wait_until(lambda: len(box.rows("turn_end")) > turns)
    assert endings(agent) == [("pytest", "failed", 0), ("make check", "failed", 4)]
    assert calls(agent)[1]["duration_ms"] // 60_000 == 7
    assert [row["human"] for row in box.rows("prompt")] == [True] + [False] * turns


def test_a_job_that_ends_before_its_result_comes_back_is_not_left_running(box, agent):
    add_plugin(box, SLOW_HOOK)
    agent.turn(in_background("exit 4"))
    assert [ending[1:] for ending in endings(agent)] == [("failed", 4)]


def test_a_subagents_prompt_is_not_a_person(box, agent):
    requests = agent.turn(Use("subagent", CHILD), agent.shell("true"), None)
    assert notes(requests[1]) == ["[timeaware] 22:50"]
    prompts = box.rows("prompt")
    assert [row["human"] for row in prompts] == [True, False]
    assert prompts[0]["session"] == prompts[1]["session"]
    assert [ending[1] for ending in endings(agent)] == ["ok", "ok"]


def test_a_subagent_in_the_background_is_a_job(box, agent, model, open_terminal):
    def step():
        """The subagent and its parent ask in either order."""
        asked = last_text(model.requests[-1])
        is_childs_first = "You are a subagent" in asked
        model.script[:] = [agent.shell(until_exists("go")) if is_childs_first else None, step]

    terminal = open_terminal(agent)
    terminal.prompt("delegate it", Use("subagent", {**CHILD, "background": True}), step)
    terminal.wait_until(lambda: box.rows("turn_end"))
    assert endings(agent) == [("subagent", "running", None)]
    (box.project / "go").touch()
    terminal.wait_until(lambda: ("subagent", "ok", None) in endings(agent))


def test_a_script_is_one_call_and_carries_the_note(box, agent):
    box.configure(interval="every", midrun="on")
    add_plugin(box, PING_TOOL)
    script = Use("execute", {"code": "await tools.ping({}); return await tools.ping({})"})
    result = last_text(agent.turn(script)[-1])
    assert "pong" in result and "[timeaware]" in result
    assert endings(agent) == [("execute", "ok", None)]


@pytest.mark.parametrize(("delivery", "steps"), [("steer", 0), ("queue", 1)])
def test_a_note_comes_with_a_prompt_sent_in_mid_turn_and_costs_no_request(
    box, agent, delivery, steps
):
    box.configure(interval="every", midrun="off")
    add_plugin(box, SENDS_A_PROMPT.replace("DELIVERY", delivery))
    *earlier, last = agent.turn(agent.shell("true"), *[None] * steps)
    assert "and then this" in last_text(last) and "[timeaware]" in last_text(last)
    assert len(notes(earlier[-1])) == 1


def test_a_summary_is_told_its_range_and_is_no_turn(box, agent, open_terminal, monkeypatch):
    monkeypatch.setitem(
        DONE_BLOCK[1], "text", "## Objective\n- done"
    )  # or it is refused as a summary
    terminal = open_terminal(agent)
    terminal.prompt("number one", agent.shell("true", 300))
    reaches(terminal, "waiting")
    box.configure(debug=True)
    terminal.enter("/compact")
    log = box.state / "debug.log"
    terminal.wait_until(lambda: log.exists() and "compaction" in log.read_text())
    later = []
    for prompt in "number two", "number three":
        later.append(terminal.prompt(prompt))
        terminal.wait_until(lambda: len(box.rows("turn_end")) == len(later) + 1)
    assert "Summary covers 22:50 to 22:55." in notes(later[0])[-1]
    assert_only_appended(later)
    assert [row["human"] for row in box.rows("prompt")] == [True] * 3


def test_its_own_config_folder_is_wired(box, start):
    agent = start("opencode2")
    os.environ["OPENCODE_CONFIG_DIR"] = str(box.home / "elsewhere")
    agent.set_up()
    assert "Real time" in notes(agent.turn()[0])[0]


@pytest.fixture
def service_port(box):
    """By default every service takes one fixed port, which the machine's own may hold."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    box.write(".config/opencode/service.json", {"port": port})
    yield
    assert f":{port}" in (box.home / SERVICE_RECORD).read_text()


def alone(box, agent, script):
    """Its own process table hides other tests' OpenCodes, and ends the service with the test."""
    opencode = shlex.quote(str(agent.program))
    inner = box.program("clients", script.replace("OPENCODE", opencode))
    return box.program("alone", f"exec unshare -pf --mount-proc --kill-child '{inner}'")


@pytest.mark.usefixtures("service_port")
def test_the_service_keeps_each_clients_project_deadline_and_settings_apart(box, agent, model):
    """The second client comes while the first is at work, and the third when both are gone."""
    other = box.write(box.folder / "other/.timeaware.json", {"stamp": "iso"}).parent
    clients = f"""
    TIMEAWARE_DEADLINE=45m TIMEAWARE_TIMEZONE=Asia/Kathmandu OPENCODE run first &
    {until_exists("began")}
    (cd ../other && OPENCODE run second)
    touch go; wait
    OPENCODE run third
    until [ $(cat '{box.state}'/sessions/*.jsonl | grep -c turn_end) -ge 3 ]; do sleep 0.1; done
    """
    held, quick = agent.shell(f"touch began; {until_exists('go')}"), agent.shell("true")
    model.script = [held, quick, None, None, quick]
    box.run([alone(box, agent, clients)], environ=agent.environ)

    first, second, third = (notes(model.requests[index])[0] for index in (0, 1, 4))
    assert "+05:45" in first and "45m left until" in first
    assert "2026-12-14T22:50-08:00" in second and "left until" not in second
    assert "2026-12-14 22:50 -08:00" in third and "left until" not in third
    states = [json.loads(path.read_text()) for path in box.state.glob("sessions/*.json")]
    folders = sorted(state["folder"] for state in states)
    assert folders == [str(other), str(box.project), str(box.project)]
    assert [len(box.rows(kind)) for kind in ("prompt", "call", "turn_end")] == [3, 3, 3]


@pytest.mark.usefixtures("service_port")
def test_under_the_service_a_session_outlives_its_terminal(box, agent, open_terminal, monkeypatch):
    how = INTERACTIVE["opencode2"]._replace(arguments="")
    monkeypatch.setitem(INTERACTIVE, "opencode2", how)
    command = [agent.program, "serve", "--service"]
    apart = {"stdin": subprocess.DEVNULL, "start_new_session": True}
    with subprocess.Popen(command, env=os.environ | agent.environ, **apart) as service:
        try:
            while not (box.home / SERVICE_RECORD).exists():
                assert service.poll() is None
                time.sleep(0.05)
            terminal = open_terminal(agent)
            assert "Real time" in notes(terminal.prompt("hello there"))[0]
            reaches(terminal, "waiting")
            terminal.kill()
            assert status(agent) == "waiting"
        finally:
            os.killpg(service.pid, signal.SIGKILL)
    assert status(agent) == "ended"
