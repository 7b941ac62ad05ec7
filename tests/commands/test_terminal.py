"""The interactive flows, through a real pseudo-terminal of 80 columns."""

import os
import re
import sys
import time

import pexpect
import pyte
import pytest

from tests.learning.transcripts import Claude
from tests.support.sandbox import posix_only

pytestmark = posix_only
ENTER, DOWN, CTRL_C = "\r", "\x1b[B", "\x03"


class Terminal:
    def __init__(self, box, *arguments, **environ):
        program, *rest = box.command(*arguments)
        environ = os.environ | {"TERM": "xterm-256color", "PROMPT_TOOLKIT_NO_CPR": "1", **environ}
        self.child = pexpect.spawn(
            program, rest, env=environ, dimensions=(40, 80), encoding="utf-8", timeout=60
        )
        self.raw = ""

    def answer(self, question, keys):
        # Bracketed paste goes on as each prompt starts to listen.
        for expected in "\x1b[?2004h", question:
            self.child.expect_exact(expected)
            self.raw += self.child.before + self.child.after
        self.child.send(keys)
        return self

    def end(self):
        self.raw += self.child.read()
        self.child.close()
        return self.child.exitstatus

    def lines(self):
        screen = pyte.Screen(200, 400)
        pyte.Stream(screen).feed(self.raw)
        return [line.rstrip() for line in screen.display if line.strip()]


@pytest.fixture(autouse=True)
def agents(box):
    box.write(".claude/settings.json", {"model": "x"})
    (box.home / ".codex").mkdir()


QUESTIONS = ("Which agents?", "in the status line of", "Call you", "Trust", "Make these changes?")


@pytest.mark.parametrize("no_color", ["", "1"])
def test_enter_alone_installs_everything_within_80_columns(box, no_color):
    terminal = Terminal(box, "setup", NO_COLOR=no_color)
    for question in QUESTIONS:
        terminal.answer(question, ENTER)
    assert terminal.end() == 0
    box.timeaware("status")
    assert "Claude Code  set up  Notes start with your next prompt." in terminal.lines()
    # A command to copy is never wrapped, and its length depends on where Python is installed.
    lines = [line.replace(sys.executable, "python") for line in terminal.lines()]
    assert not [line for line in lines if len(line) > 80]
    assert bool(re.search(r"\x1b\[(\d+;)*3\d[;m]", terminal.raw)) != bool(no_color)


def test_an_unticked_agent_is_remembered(box):
    terminal = (
        Terminal(box, "setup")
        .answer("Which agents?", DOWN + " " + ENTER)
        .answer("Show the time in the status line of Claude Code?", "y" + ENTER)
        .answer("Call you when an agent needs you?", ENTER)
    )
    terminal.answer("Make these changes?", DOWN + ENTER).answer("Make these changes?", ENTER)
    assert terminal.end() == 0
    assert any('+    "UserPromptSubmit": [' in line for line in terminal.lines())
    assert "statusline" in (box.home / ".claude/settings.json").read_text()
    assert not box.timeaware("setup", "--yes", "--json").json["changed"]
    assert list((box.home / ".codex").iterdir()) == []


def test_a_no_to_trust_leaves_codex_needing_action(box):
    terminal = Terminal(box, "setup", "codex", "--no-alerts").answer("Trust", "n" + ENTER)
    assert terminal.answer("Make these changes?", ENTER).end() == 0
    assert any("needs a step" in line for line in terminal.lines())


@pytest.mark.parametrize(("answered", "keys"), [*((n, CTRL_C) for n in range(5)), (4, "n" + ENTER)])
def test_ctrl_c_or_a_no_writes_nothing(box, answered, keys):
    before = box.tree()
    terminal = Terminal(box, "setup")
    for question in QUESTIONS[:answered]:
        terminal.answer(question, ENTER)
    assert terminal.answer(QUESTIONS[answered], keys).end() == 130
    assert box.tree() == before and "Traceback" not in terminal.raw


@pytest.mark.parametrize("is_wanted", [True, False])
def test_setup_offers_once_to_learn_and_ends_with_the_persons_own_work(box, is_wanted):
    Claude(box, now=time.time() - 3600).turn(took=400)  # The summary leaves out trifles.
    terminal = Terminal(box, "setup", "claude", "--no-status-line", "--no-alerts")
    terminal.answer("Make these changes?", ENTER)
    terminal.answer("Learn from your past sessions", ENTER if is_wanted else "n" + ENTER)
    assert terminal.end() == 0 and "never a prompt" in " ".join(terminal.raw.split())
    assert any("make test" in line for line in terminal.lines()) == is_wanted
    assert bool(box.rows()) == is_wanted
    again = Terminal(box, "setup", "claude", "--no-status-line", *["--no-learn"] * (not is_wanted))
    assert again.end() == 0


def test_a_yes_to_alerts_sends_a_test_alert_and_is_not_asked_again(box):
    box.configure(alert_command=str(box.program("keep", 'echo "$1" >> called')))
    terminal = Terminal(box, "setup", "claude", "--no-status-line").answer("Call you", "y" + ENTER)
    assert terminal.answer("Make these changes?", ENTER).end() == 0
    assert "Alerts are on." in terminal.lines() and "Ran your alert_command." in terminal.lines()
    assert Terminal(box, "setup", "claude", "--no-status-line").end() == 0
    assert (box.project / "called").read_text() == "timeaware: this is a test alert\n"


def test_a_pipe_gets_plain_text(box):
    assert "\x1b" not in box.spawn("setup", "--yes", environ={"TERM": "xterm-256color"}).out
