"""Deadlines and the status line, where a person sees them."""

import json
import re
import shlex

import pytest

from tests.runtime.claude_session import ClaudeSession
from timeaware.runtime.base.durations import DAY, MINUTE

from .conversation import last_text, messages, notes

pytestmark = pytest.mark.tools
SET = "Deadline: Monday 2026-12-14 23:20 -08:00, 30m left."
TOLD = "30m left until 23:20."


def another_session_waits(box, clock):
    for kind in "prompt", "turn_end":
        box.hook("shim", "opencode", stdin={"kind": kind, "session": "other"}, at=clock.time)


def set_by_typing_then_prompt(box, terminal, command):
    """The command is the first thing typed. It makes no request, and none ever holds it."""
    terminal.enter(f"{command} deadline 30m")
    terminal.wait_for(SET)
    assert not terminal.agent.model.requests and not box.rows("prompt") + box.rows("turn_end")
    request = terminal.prompt("hello")
    assert notes(request)[0].endswith(TOLD)
    assert "deadline 30m" not in json.dumps(request) and "Deadline: " not in json.dumps(request)
    terminal.wait_until(lambda: box.rows("turn_end"))


def bare_command_shows_the_notes(terminal, command):
    terminal.enter(command)
    # The first Enter may only pick the skill from a menu.
    terminal.wait_until(lambda: terminal.press("\r") or "Last notes:" in terminal.text)
    assert len(terminal.agent.model.requests) == 1


def line_ticks_while_idle(box, clock, terminal):
    clock.advance(10 * MINUTE)
    another_session_waits(box, clock)
    terminal.wait_for("23:00 | 20m left | opencode needs you")


def test_claude_code(box, clock, start, open_terminal, monkeypatch):
    from .terminal import INTERACTIVE

    # A status line takes the place of the hint that shows it to be ready.
    monkeypatch.setitem(INTERACTIVE, "claude", INTERACTIVE["claude"]._replace(ready="22:50"))
    agent = start("claude")
    agent.set_up("--status-line")
    agent.environ["TIMEAWARE_DEADLINE"] = "2h"
    terminal = open_terminal(agent, "--allowedTools", "Bash")
    terminal.wait_for("22:50 | 2h left")
    terminal.enter("/clear")
    terminal.wait_until(lambda: len(list(box.state.glob("sessions/*.json"))) == 2)
    assert all("2h left" in shown for shown in deadline_of_each(box))
    set_by_typing_then_prompt(box, terminal, "/timeaware")
    line_ticks_while_idle(box, clock, terminal)
    bare_command_shows_the_notes(terminal, "/timeaware")

    inner = agent.shell(f"{shlex.quote(str(agent.program))} -p inner </dev/null", 0)
    earlier = len(agent.model.requests)
    terminal.prompt("/timeaware what now", inner)
    terminal.wait_until(lambda: len(agent.model.requests) == earlier + 3)
    outer, of_inner, _ = agent.model.requests[earlier:]
    assert "what now" in last_text(outer)
    assert len(notes(of_inner)) == 1 and "left until" not in notes(of_inner)[0]
    assert ["2h", None] in stored_deadlines(box), "the shell did hand it on"


def stored_deadlines(box):
    return [json.loads(p.read_text()).get("deadline") for p in box.state.glob("sessions/*.json")]


def deadline_of_each(box):
    ids = [json.loads(path.read_text())["session"] for path in box.state.glob("sessions/*.json")]
    return [box.hook("deadline", "--session", each).out for each in ids]


def test_pi(box, clock, start, open_terminal):
    agent = start("pi")
    agent.set_up("--status-line")
    terminal = open_terminal(agent)
    terminal.wait_for("22:50")
    set_by_typing_then_prompt(box, terminal, "/timeaware")
    line_ticks_while_idle(box, clock, terminal)
    terminal.leave()
    clock.advance(6 * MINUTE)
    assert "14m left until" in last_text(agent.turn(resume=True)[0])


def test_copilot(box, clock, start, open_terminal):
    agent = start("copilot")
    agent.set_up("--status-line")
    terminal = open_terminal(agent)
    terminal.prompt("hello")
    terminal.wait_until(lambda: box.rows("turn_end"))
    assert SET in box.hook("deadline", "30m").out
    line_ticks_while_idle(box, clock, terminal)
    assert "20m left until" in last_text(terminal.prompt("again"))


def test_codex(box, start, open_terminal):
    agent = start("codex")
    agent.set_up()
    agent.environ["TIMEAWARE_DEADLINE"] = "2h"
    terminal = open_terminal(agent)
    set_by_typing_then_prompt(box, terminal, "$timeaware")
    bare_command_shows_the_notes(terminal, "$timeaware")
    assert "2h left until" in notes(agent.turn()[0])[0]


def test_codexs_daemon_keeps_a_deadline_from_the_next_terminal(box, start, open_terminal):
    agent = start("codex")
    agent.set_up()
    codex = shlex.quote(str(agent.program))
    twice = box.program(
        "twice", f"TIMEAWARE_DEADLINE=45m {codex}; clear; echo between; read _; {codex}"
    )
    # Its own process table hides other tests' Codexes, and ends the daemon with the test.
    agent.program = box.program("alone", f"exec unshare -pf --mount-proc --kill-child '{twice}'")
    terminal = open_terminal(agent)
    assert "45m left until" in notes(terminal.prompt("hello"))[0]
    terminal.wait_until(lambda: box.rows("turn_end"))
    terminal.enter("/quit")
    terminal.wait_for("between")
    terminal.press("\r")
    terminal.wait_until_ready()
    (note,) = notes(terminal.prompt("again"))
    assert "left until" not in note
    assert ["45m", None] in stored_deadlines(box), "the daemon did hand it on"


def test_gemini_in_github_actions_needs_the_variables_allowed(box, start):
    agent = start("gemini")
    agent.set_up()
    agent.environ |= {"GITHUB_SHA": "0" * 40, "TIMEAWARE_DEADLINE": "30m"}
    path = box.home / ".gemini/settings.json"
    settings = json.loads(path.read_text())
    assert "left until" not in notes(agent.turn()[0])[0]
    settings["security"]["environmentVariableRedaction"] = {"allowed": ["TZ", "TIMEAWARE_DEADLINE"]}
    box.write(path, settings)
    assert notes(agent.turn()[0])[0].endswith(TOLD)


@pytest.mark.parametrize(
    ("name", "command", "clear"),
    [
        ("claude", "/timeaware", "/clear"),
        ("codex", "$timeaware", "/clear"),
        ("pi", "/timeaware", "/new"),
    ],
)
def test_from_the_same_line_through_the_countdown_to_a_clear(
    box, clock, start, open_terminal, name, command, clear
):
    agent = start(name)
    agent.set_up()
    box.configure(midrun="on")  # Codex's default depends on the provider.
    earlier = ClaudeSession(box, "earlier", now=clock.time - DAY)
    for _ in range(2):
        earlier.run("make check", 14 * MINUTE, took=14 * MINUTE)
    terminal = open_terminal(agent, *(["--allowedTools", "Bash"] if name == "claude" else []))

    terminal.enter(f"{command} deadline next friday at 5pm tidy up")
    terminal.wait_for("You typed: deadline next friday at 5pm tidy up")
    assert not agent.model.requests

    steps = [agent.shell(f"echo {step}", seconds) for step, seconds in enumerate([1, 15 * 60, 180])]
    terminal.prompt(f"{command} deadline 30m fix the tests", *steps)
    terminal.wait_until(lambda: box.rows("turn_end"))
    terminal.wait_for(SET)
    first, quick, half, too_late = map(last_text, agent.model.requests)
    assert "fix the tests" in first and TOLD in first and "check usually takes" not in first
    assert "[timeaware]" not in quick
    assert "15m left." in half and "usually takes" not in half
    assert "12m left until 23:20. make check usually takes 14m." in too_late
    assert [row["human"] for row in box.rows("prompt")] == [True]

    terminal.enter(f"{command} deadline 12m")  # The first deadline has ended with its task.
    terminal.wait_for("23:20 -08:00, 12m left.")
    terminal.enter(clear)
    terminal.wait_until(lambda: "fix the tests" not in terminal.text)
    request = terminal.prompt("go on")
    assert "fix the tests" not in json.dumps(messages(request))
    assert "12m left until 23:20. make check usually takes 14m." in notes(request)[0]


@pytest.mark.parametrize(("name", "flag"), [("qwen", "--max-wall-time"), ("omp", "--max-time")])
def test_an_agents_own_time_limit_is_counted_down(start, name, flag):
    agent = start(name)
    agent.set_up()
    agent.extra_arguments = [flag, "47m"]
    first, later = agent.turn(agent.shell("true", 24 * MINUTE))
    assert re.search("4[67]m left until 23:3[67]", notes(first)[0])
    assert re.search("2[23]m left", last_text(later))
    agent.extra_arguments = []
    assert re.search("The deadline of 23:3[67] is off", last_text(agent.turn(resume=True)[0]))


def test_pi_headless_runs_the_task_on_the_line(start):
    agent = start("pi")
    agent.set_up()
    (request,) = agent.turn(prompt="/timeaware deadline 30m fix the tests")
    assert "fix the tests" in last_text(request) and notes(request)[0].endswith(TOLD)
    assert "done" in agent.ran.out
