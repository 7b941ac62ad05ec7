"""A forked conversation is told its gap. The agents date their own files, so the clock is real."""

import time

import pytest

from .conversation import notes
from .watched import GAP, Watched

pytestmark = pytest.mark.tools
FORKS = {
    "claude": "--continue --fork-session",
    "codex": "fork SESSION",
    "kilo": "--continue --fork",
    "omp": "--fork SESSION",
    "opencode": "--continue --fork",
    "opencode2": "--continue --fork",
    "pi": "--fork SESSION",
    "qwen": "--continue --fork-session",
}


@pytest.mark.parametrize("name", FORKS)
def test_a_fork_is_told_its_gap(box, start, name):
    agent = start(name)
    box.timeaware("setup", agent.id, "--yes", "--trust")
    box.configure(gap=f"{GAP}s")
    assert "since the last activity" not in notes(agent.turn()[0])[-1]
    (first,) = box.rows("prompt")
    time.sleep(GAP)
    agent.recipe = agent.recipe._replace(resume=FORKS[name].replace("SESSION", first["session"]))
    note = notes(agent.turn(resume=True)[0])[-1]
    assert len({row["session"] for row in box.rows("prompt")}) == 2
    assert "since the last activity" in note


@pytest.mark.parametrize(("name", "command"), [("copilot", "/fork"), ("hermes", "/branch")])
def test_a_fork_made_in_the_terminal_is_told_its_gap(box, start, open_terminal, name, command):
    session = Watched(start(name), open_terminal)
    session.turn("first")
    session.let_pass(GAP + 1)
    session.terminal.enter(command)
    session.let_pass(GAP)
    assert "since the last activity" in notes(session.terminal.prompt("second"))[-1]
    assert len({row["session"] for row in box.rows("prompt")}) == 2
