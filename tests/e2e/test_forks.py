"""A forked conversation is told its gap. The agents date their own files, so the clock is real."""

import time

import pytest

from .conversation import notes

pytestmark = pytest.mark.tools
GAP = 2
FORKS = {
    "claude": "--continue --fork-session",
    "codex": "fork SESSION",
    "kilo": "--continue --fork",
    "omp": "--fork SESSION",
    "opencode": "--continue --fork",
    "pi": "--fork SESSION",
    "qwen": "--continue --fork-session",
}


@pytest.mark.parametrize("name", FORKS)
def test_a_fork_is_told_its_gap(box, start, name):
    agent = start(name)
    box.timeaware("setup", name, "--yes", "--trust")
    box.configure(gap=f"{GAP}s")
    assert "since the last activity" not in notes(agent.turn()[0])[-1]
    (first,) = box.rows("prompt")
    time.sleep(GAP)
    agent.recipe = agent.recipe._replace(resume=FORKS[name].replace("SESSION", first["session"]))
    note = notes(agent.turn(resume=True)[0])[-1]
    assert len({row["session"] for row in box.rows("prompt")}) == 2
    assert "since the last activity" in note
