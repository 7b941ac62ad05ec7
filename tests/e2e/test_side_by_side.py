"""Claude Code, Codex and Pi in tmux, as `sessions --watch` shows them and calls for them."""

import json
import re
import time
from collections import Counter
from contextlib import ExitStack, closing

import pytest

from timeaware.runtime import settings
from timeaware.runtime.handling import projects

from .agents import Agent
from .model import Model, Use
from .terminal import ENTER
from .test_codex_terminal import ESCALATED
from .test_pi_terminal import GATE
from .watched import until_exists

pytestmark = pytest.mark.tools
NAMES = ("claude", "codex", "pi")
NOTIFICATION = re.compile(rb"\x1b\]9;(\w+) in project \(tmux %\d\): (overdue|needs approval)")
BRIEFLY = {"yield_time_ms": 500, "login": False}  # A login shell has another PATH.
HANGS = {
    "claude": Use("Bash", {"command": "make check"}),
    "codex": Use("exec_command", {"cmd": "make check", **BRIEFLY}),
    "pi": Use("bash", {"command": "make check"}),
}
ASKS = {
    "claude": Use("Bash", {"command": "touch gated"}),
    "codex": Use("exec_command", {"cmd": "touch gated", **ESCALATED}),
    "pi": Use("bash", {"command": "touch gated"}),
}
JOBS = {  # Pi has none.
    "claude": Use("Bash", {"command": "make e2e", "run_in_background": True}),
    "codex": Use("exec_command", {"cmd": "make e2e", **BRIEFLY}),
}


@pytest.fixture
def tmux(box):
    from .tmux import Tmux  # Windows has no pseudo-terminals.

    keep = box.program("keep", f"cat >> '{box.folder}/alerts'")
    box.configure(alert_after="2s", alert_command=str(keep))
    with closing(Tmux(box, *box.command("sessions", "--watch"))) as server:
        yield server


@pytest.fixture
def panes(box, clock, tmux):
    box.program("make", until_exists('"$1.done"'))
    box.write(".pi/agent/extensions/gate.js", GATE)
    history = projects.history(str(box.project), settings.load(), time.time())
    for ago in 60, 30:
        history.add("make check", "", (time.time() - ago, 1, False))
    with ExitStack() as stack:
        agents = [Agent(name, box, stack.enter_context(closing(Model(clock)))) for name in NAMES]
        box.timeaware("setup", *NAMES, "--yes", "--trust")
        allowed = {"claude": ["--allowedTools", "Bash(make *)"]}
        opened = {each.name: tmux.open(each, *allowed.get(each.name, [])) for each in agents}
        for pane in opened.values():
            pane.wait_until_ready()
        yield opened
        for target in "check", "e2e":
            (box.project / f"{target}.done").touch()


def poll(model):
    """As a model does with a command that outlasts its call, until that has ended."""
    said = json.dumps(model.requests[-1]["input"][-3:])
    if (running := re.findall(r"session ID (\d+)", said)) and "Process exited" not in said:
        waits = {"session_id": int(running[-1]), "yield_time_ms": 5000}
        model.script += [Use("write_stdin", waits), lambda: poll(model)]


def test_a_hang_an_approval_and_a_job_show_and_each_alert_comes_once(box, tmux, panes):
    def shows(name, words):
        pane, began = panes[name], time.monotonic()
        pane.wait_until(
            lambda: re.search(rf"(?m)^\d +{name} +\S+ +{words} +tmux {pane.id} ", tmux.text())
        )
        print(f"{name}: {words} after {time.monotonic() - began:.1f}s")  # Shown by `pytest -s`.

    def alerts():
        path = box.folder / "alerts"
        kept = map(json.loads, path.read_text().splitlines() if path.exists() else [])
        return Counter((each["session"]["agent"], each["alert"]) for each in kept)

    wait_until = panes["pi"].wait_until
    shows("claude", "not prompted yet")
    for name, pane in panes.items():
        polls = [lambda model=pane.agent.model: poll(model)] * (name == "codex")
        pane.prompt("hang", HANGS[name], *polls)
        shows(name, r"(overdue: )?make check, \w+,?( of)? usually 1s")
    for name in NAMES:
        shows(name, r"overdue: make check, \w+, usually 1s")
    wait_until(lambda: len(alerts()) == 3)
    (box.project / "check.done").touch()

    for name, pane in panes.items():
        shows(name, r"waiting for you, \w+")
        pane.prompt("ask", ASKS[name])
        shows(name, r"needs approval, \w+")
    wait_until(lambda: len(alerts()) == 6)
    for name, pane in panes.items():
        pane.press(ENTER)
        shows(name, r"waiting for you, \w+")

    for name, job in JOBS.items():
        panes[name].prompt("build", job)
        shows(name, r"background: make e2e, \w+")
    for name, typed in zip(NAMES, ("/timeaware", "$timeaware", "/timeaware"), strict=True):
        pane, requests = panes[name], len(panes[name].agent.model.requests)
        pane.enter(f"{typed} sessions")
        pane.wait_until(lambda pane=pane: pane.text.count("background: make e2e") == len(JOBS))
        assert len(pane.agent.model.requests) == requests
    (box.project / "e2e.done").touch()
    for name in JOBS:
        shows(name, r"waiting for you, \w+")

    assert alerts() == {(name, kind): 1 for name in NAMES for kind in ("overdue", "approval")}
    notified = NOTIFICATION.findall(tmux.received)
    assert len(notified) == len(set(notified)) == 6
