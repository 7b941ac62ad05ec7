"""Real agents call the person through a real notification service, with no watch open."""

import os
import re
import signal
import subprocess
import time
from contextlib import ExitStack, closing, contextmanager

import pytest

from tests.commands.test_unseen_caller import callers, stop_callers
from tests.runtime.test_calling import eventually
from timeaware.runtime import settings
from timeaware.runtime.alerts.causes import Alert
from timeaware.runtime.alerts.notifier import Notifier
from timeaware.runtime.base.durations import DAY
from timeaware.runtime.handling import projects
from timeaware.runtime.sessions import session_rows

from .agents import RECIPES, Agent
from .desktop import desktop
from .model import Model, Use
from .terminal import ENTER, ESCAPE, INTERACTIVE
from .test_opencode2 import ASKS_BEFORE_TOUCH, SERVICE_RECORD, service_port  # noqa: F401
from .test_running import CHILD
from .test_side_by_side import ASKS, HANGS, poll
from .watched import Watched, until_exists

pytestmark = pytest.mark.tools
NAMES = ("claude", "codex", "opencode2")
AFTER, PUNCTUAL = 3, 5  # seconds
USUAL = 1
SERVERS = {
    "codex": (
        ["app-server", "--listen", "unix://", "--disable", "plugins"],
        ".codex/app-server-control/app-server-control.sock",
    ),
    "opencode2": (["serve", "--service"], SERVICE_RECORD),
}


def rows(box):
    return session_rows.read(str(box.install), DAY)


@pytest.fixture
def arrived(box):
    with desktop(box) as notifications:
        yield notifications
        stop_callers(box)


@contextmanager
def tmux_with(box, *first):
    from .tmux import Tmux  # Windows has no pseudo-terminals.

    with closing(Tmux(box, *first)) as server:
        yield server


def test_a_long_turn_an_approval_and_a_hang_each_call_once_and_in_time(box, clock, arrived):
    def each_calls(words, seconds_until_due):
        """The message's own age of the wait or the call shows how late the message is."""
        earlier = len(expected)
        expected.extend(NAMES)
        panes["claude"].wait_until(lambda: len(arrived) >= len(expected))
        for pane in panes.values():
            who = pane.agent.id + ' "fix the parser"' * (pane.agent.id == "claude")
            pattern = rf"{who} in project \(tmux {pane.id}\): {words}"
            ages = [m[1] for text in arrived[earlier:] if (m := re.match(pattern, text))]
            assert len(ages) == 1, "\n".join(arrived)
            (age,) = ages
            print(f"{pane.agent.name}: {words} at {age}s, due at {seconds_until_due}s")
            assert 0 <= int(age) - seconds_until_due <= PUNCTUAL

    box.program("make", until_exists('"$1.done"'))
    box.write(".config/opencode/opencode.json", ASKS_BEFORE_TOUCH)
    box.configure(alerts=True, alert_after=f"{AFTER}s", alert_turn="5s")
    history = projects.history(str(box.project), settings.load(), time.time())
    for ago in 60, 30:
        history.add("make check", "", (time.time() - ago, USUAL, False))
    expected = []
    with ExitStack() as stack:
        tmux = stack.enter_context(tmux_with(box, "cat"))
        stack.callback((box.project / "check.done").touch)
        agents = [Agent(name, box, stack.enter_context(closing(Model(clock)))) for name in NAMES]
        box.timeaware("setup", *(each.id for each in agents), "--yes", "--trust")
        flags = {"claude": ["-n", "fix the parser", "--allowedTools", "Bash(make *)"]}
        panes = {each.name: tmux.open(each, *flags.get(each.name, [])) for each in agents}
        for pane in panes.values():
            pane.wait_until_ready()

        for name, pane in panes.items():
            polls = [lambda model=pane.agent.model: poll(model)] * (name == "codex")
            pane.prompt("hang", HANGS.get(name) or pane.agent.shell("make check"), *polls)
        each_calls(r"overdue: make check, (\d+)s, usually 1s", USUAL + AFTER)
        time.sleep(2)  # Every turn is long by then.
        (box.project / "check.done").touch()
        each_calls(r"done after \w+, and waiting for you, (\d+)s", AFTER)

        box.configure(alerts=True, alert_after=f"{AFTER}s", alert_turn="1m")
        for name, pane in panes.items():
            pane.prompt("ask", ASKS.get(name) or pane.agent.shell("touch gated"))
        each_calls(r"needs approval, (\d+)s", AFTER)
        for pane in panes.values():
            pane.press(ENTER)
        pane.wait_until(lambda: {row.doing for row in rows(box)} == {"waiting"})
        time.sleep(AFTER + PUNCTUAL)
        assert len(arrived) == len(expected)

        (caller,) = callers(box)
        for pane in panes.values():
            pane.enter(INTERACTIVE[pane.agent.name].leave)
        pane.wait_until(lambda: tmux.run("list-panes", "-a", "-F", "#{pane_id}") == "%0")
    assert callers(box) == [caller], "It neither held an agent nor ended with one."


def test_a_name_reaches_the_desktop_as_text(box, arrived):
    assert "The system took" in box.timeaware("sessions", "--test-alert").out
    notifier = Notifier(str(box.state))
    notifier.send(Alert(kind="test", message=r'pi "<b>a\n & $(b)"'), settings.load())
    notifier.finish()
    eventually(lambda: len(arrived) == 2)
    assert arrived == [
        "timeaware: this is a test alert",
        r'pi "&lt;b&gt;a\n &amp; $(b)"',
    ]


@pytest.mark.parametrize("name", sorted(RECIPES.keys() - {"openclaw"}))
def test_a_scripts_run_starts_no_caller(box, start, name):
    agent = start(name)
    box.timeaware("setup", agent.id, "--yes", "--trust")
    box.configure(alerts=True, alert_command="true")
    try:
        agent.turn(agent.shell("true"))
        assert box.rows("prompt") and not callers(box)
    finally:
        stop_callers(box)


@pytest.mark.parametrize("name", SERVERS)
def test_a_shared_servers_session_has_its_pane_and_a_key_goes_there(
    box, start, name, monkeypatch, request
):
    agent, (arguments, sign_of_life) = start(name), SERVERS[name]
    if name == "opencode2":
        request.getfixturevalue("service_port")
    monkeypatch.setitem(INTERACTIVE, name, INTERACTIVE[name]._replace(arguments=""))
    box.timeaware("setup", agent.id, "--yes", "--trust")
    apart = {"stdin": subprocess.DEVNULL, "start_new_session": True}
    with ExitStack() as stack:
        command, environ = [agent.program, *arguments], os.environ | agent.environ
        server = stack.enter_context(subprocess.Popen(command, env=environ, **apart))
        stack.callback(os.killpg, server.pid, signal.SIGKILL)
        eventually((box.home / sign_of_life).exists)
        tmux = stack.enter_context(tmux_with(box, *box.command("sessions", "--watch")))
        idle, pane = tmux.open(agent), tmux.open(agent)
        for each in idle, pane:
            each.wait_until_ready()
        time.sleep(11)  # until the idle pane's last input is old
        pane.prompt("hello there")
        pane.wait_until(lambda: re.search(rf"(?m)^1 +{agent.id} .* tmux {pane.id} ", tmux.text()))
        tmux.run("send-keys", "-t", "%0", "1")
        pane.wait_until(lambda: tmux.run("list-clients", "-F", "#{pane_id}") == pane.id)
        assert "hello there" not in tmux.text(), "The agent names a session after its prompt."
        if name == "opencode2":
            box.run([agent.program, "run", "hello"], environ=agent.environ)
            states = [path.read_text() for path in box.state.glob("sessions/*.json")]
            assert sorted('"is_headless":true' in each for each in states) == [False, True]


def test_esc_in_claude_code_is_not_lost_beside_a_subagent(box, start, open_terminal, model):
    def step():
        """The subagent and its parent ask in either order."""
        whose = "parent" if "delegate it" in str(model.requests[-1]["messages"]) else "child"
        model.script[:] = [Use("Bash", {"command": f"{held} {whose}"}), step]

    held = box.program("held", f"touch $1; {until_exists('go')}")
    claude = Watched(start("claude"), open_terminal, "--allowedTools", f"Bash({held} *)")
    claude.terminal.prompt("delegate it", Use("Agent", {**CHILD, "run_in_background": True}), step)
    for whose in "parent", "child":
        claude.wait_for_file(whose)
    claude.terminal.press(ESCAPE)
    claude.wait_for_status("interrupted")
    model.script = []
    (box.project / "go").touch()
    claude.terminal.wait_until(lambda: claude.endings() == ["interrupted", "done"])
    assert [call["outcome"] for call in claude.calls()].count("interrupted") == 1


def test_pi_shows_the_name_that_the_person_gave_it(box, start, open_terminal):
    pi = Watched(start("pi"), open_terminal)
    pi.turn("hello there")
    assert rows(box)[0].name is None
    pi.terminal.enter("/name my notes")
    pi.turn("go on")
    assert rows(box)[0].name == "my notes"


def test_gnu_screen_passes_a_notification_on(box):
    import pexpect

    command = box.command("sessions", "--test-alert")
    sockets = box.folder / "screens"
    sockets.mkdir(0o700)
    environ = os.environ | {"TERM": "xterm", "SCREENDIR": str(sockets), "SSH_CONNECTION": "1"}
    shown = pexpect.spawn("screen", command, env=environ, timeout=60).read()
    assert b"\x1b]9;timeaware: this is a test alert\a" in shown
