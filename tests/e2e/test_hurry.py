"""Real agents send the request for speed once when it was asked for, and never otherwise."""

import json

import pytest

from tests.runtime.test_hurry import ENDED, SENTENCE
from timeaware.runtime.base.durations import MINUTE

from .conversation import assert_only_appended, last_text
from .model import Use
from .terminal import ESCAPE
from .watched import until_exists

pytestmark = pytest.mark.tools
COMMANDS = {"claude": "/timeaware", "codex": "$timeaware", "pi": "/timeaware"}
CLEAR = {"claude": "/clear", "codex": "/clear", "pi": "/new"}


def times_told(requests, words=SENTENCE):
    """Anywhere in each request, with its instructions and the skill's text."""
    return [json.dumps(request).count(words) for request in requests]


def turn(terminal, line, *script):
    """Returns what the model was sent with the prompt."""
    box = terminal.agent.box
    ended = len(box.rows("turn_end"))
    request = terminal.prompt(line, *script)
    terminal.wait_until(lambda: len(box.rows("turn_end")) > ended)
    terminal.agent.model.clock.advance(5)
    return last_text(request)


@pytest.mark.parametrize("name", COMMANDS)
def test_typed_with_a_task_and_without(box, clock, model, start, open_terminal, name):
    agent, command = start(name), COMMANDS[name]
    agent.set_up()
    box.configure(midrun="on")  # Codex's default depends on the provider.
    terminal = open_terminal(agent, *(["--allowedTools", "Bash"] if name == "claude" else []))
    turn(terminal, "hello")
    assert "fix the tests" in turn(terminal, f"{command} hurry fix the tests", agent.shell("true"))
    terminal.wait_for("Hurry is on for this task.")
    turn(terminal, f"{command} deadline 30m tidy up", agent.shell("true", 10 * MINUTE))
    clock.advance(23 * MINUTE)
    assert "deadline" not in turn(terminal, "a new task")
    assert times_told(model.requests) == [0, 1, 1, 1, 1, 1]
    assert times_told(model.requests, ENDED) == [0, 0, 0, 1, 1, 1]

    terminal.enter(f"{command} hurry")
    terminal.wait_for("Hurry is on for this session.")
    turn(terminal, "first of two"), turn(terminal, "second of two")
    assert times_told(model.requests[6:]) == [2, 2]
    assert_only_appended(model.requests)

    terminal.enter(CLEAR[name])
    terminal.wait_until(lambda: "second of two" not in terminal.text)
    turn(terminal, "afresh")
    terminal.enter(f"{command} hurry off")
    terminal.wait_for("Hurry is off for this session.")
    turn(terminal, "at leisure"), turn(terminal, "the last")
    assert times_told(model.requests[8:]) == [1, 1, 1]
    assert times_told(model.requests[8:], ENDED) == [0, 1, 1]
    assert_only_appended(model.requests[8:])


@pytest.mark.parametrize("name", COMMANDS)
def test_the_variable_serves_a_script(box, start, name):
    agent = start(name)
    agent.set_up()
    box.configure(midrun="on")
    agent.environ["TIMEAWARE_HURRY"] = "1"
    requests = agent.turn(agent.shell("true"))
    del agent.environ["TIMEAWARE_HURRY"]
    requests += agent.turn(resume=True)
    assert times_told(requests) == [1, 1, 1] and times_told(requests, ENDED) == [0, 0, 1]
    assert_only_appended(requests)


def test_claude_codes_subagent_and_summary_each_get_the_sentence(box, start):
    agent = start("claude")
    agent.set_up("--set", "hurry=true")
    task = Use("Agent", {"description": "look", "prompt": "child task", "run_in_background": False})
    requests = agent.turn(task, agent.shell("true"), agent.shell("true"), None)
    assert times_told(requests) == [1, 0, 1, 1, 1], "a subagent's first hook is its first result"
    box.run([agent.program, "--continue", "-p", "/compact"], environ=agent.environ)
    (request,) = agent.turn(resume=True)
    assert times_told([request]) == [1] and SENTENCE in last_text(request)


def test_codexs_subagent_gets_the_sentence(model, start, open_terminal):
    agent = start("codex")
    agent.set_up("--set", "hurry=true")
    terminal = open_terminal(agent)
    turn(terminal, "hello", Use("spawn_agent", {"message": "child-task"}))
    terminal.wait_until(lambda: len(model.requests) >= 3)
    of_child = [request for request in model.requests if "child-task" in last_text(request)]
    assert times_told(of_child) == [1] and set(times_told(model.requests)) == {1}


@pytest.mark.parametrize("name", ["codex", "pi"])
def test_a_summary_is_followed_by_the_sentence(box, start, open_terminal, name):
    agent = start(name)
    agent.set_up("--set", "hurry=true")
    terminal = open_terminal(agent)
    turn(terminal, "one " * 20 + "first"), turn(terminal, "two " * 20 + "second")
    terminal.enter("/compact")
    terminal.wait_until(lambda: "compacted" in terminal.text.lower())
    turn(terminal, "third"), turn(terminal, "fourth")
    assert times_told(agent.model.requests) == [1, 1, 1, 1]
    assert times_told(agent.model.requests, "Summary covers") == [0, 0, 1, 1]


def test_codexs_daemon_hands_on_no_variable(box, start, open_terminal):
    agent = start("codex")
    agent.set_up()
    agent.environ |= {"TIMEAWARE_HURRY": "1", "TIMEAWARE_DEADLINE": "45m"}
    # A process table of its own hides other tests' Codexes, and ends the daemon with the test.
    alone = f"exec unshare -pf --mount-proc --kill-child sh -c '\"{agent.program}\"; true'"
    agent.program = box.program("alone", alone)
    told = turn(open_terminal(agent), "hello")
    assert "45m left" in told and SENTENCE not in told


def test_claude_codes_task_outlasts_esc_and_a_job_but_not_a_server(
    box, model, start, open_terminal
):
    agent = start("claude")
    agent.set_up()
    box.program("make", f'touch "$1.began"; {until_exists("$1.done")}')
    terminal = open_terminal(agent, "--allowedTools", "Bash")
    terminal.prompt("/timeaware hurry fix the tests", agent.shell("make lint"))
    terminal.wait_until((box.project / "lint.began").exists)
    terminal.press(ESCAPE)
    terminal.wait_for("Interrupted")
    jobs = [
        Use("Bash", {"command": f"make {target}", "run_in_background": True})
        for target in ("dev", "check")
    ]
    terminal.prompt("run the checks instead", *jobs)
    terminal.wait_until(lambda: answers(box) == 1)
    (box.project / "check.done").touch()
    terminal.wait_until(lambda: answers(box) == 2)
    assert not any(times_told(model.requests, ENDED))
    assert "hurry" not in status_line(box) and ENDED in turn(terminal, "a new task")
    (box.project / "dev.done").touch()


def test_claude_codes_task_outlasts_an_answer_that_another_hook_refuses(
    box, model, start, open_terminal
):
    agent = start("claude")
    agent.set_up()
    refuse = box.program("refuse", "[ -e refused ] && exit; touch refused; echo lint >&2; exit 2")
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": str(refuse)}]}]}}
    terminal = open_terminal(agent, "--allowedTools", "Bash", "--settings", json.dumps(hooks))
    terminal.prompt("/timeaware hurry fix the tests", None, agent.shell("true", MINUTE))
    terminal.wait_until(lambda: answers(box) == 2)
    assert times_told(model.requests, ENDED) == [0, 0, 0]
    assert ENDED in turn(terminal, "a new task")


def answers(box):
    return sum(row["ending"] == "done" for row in box.rows("turn_end"))


def status_line(box):
    line = box.hook("statusline", stdin={"session_id": box.rows("prompt")[0]["session"]}).out
    assert line
    return line
