"""A real agent in a pseudo-terminal: a test types, presses keys and reads the screen."""

import os
import signal
import time
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import pexpect
import pyte

ENTER, ESCAPE = "\r", "\x1b"
ROWS, COLUMNS = 60, 160
PATIENCE, ECHO_PATIENCE = 60, 15


class Interactive(NamedTuple):
    arguments: str
    ready: str  # on the screen once it takes a prompt
    leave: str


INTERACTIVE = {
    "claude": Interactive("--permission-mode default", "for shortcuts", "/exit"),
    "codex": Interactive("--no-daemon", "mock default", "/quit"),
    "pi": Interactive("--model mock/mock", "(auto)", "/quit"),
    "opencode": Interactive("", "Ask anything", "/exit"),
    "opencode2": Interactive("--standalone", "Build · mock mock", "/exit"),
    "copilot": Interactive("", "/ commands", "/exit"),
    "gemini": Interactive("-m gemini-2.5-flash --skip-trust", "Type your message", "/quit"),
    "hermes": Interactive("chat --provider custom -m mock", "Welcome to Hermes", "/quit"),
    "qwen": Interactive("--auth-type openai --approval-mode default", "Type your message", "/quit"),
    "omp": Interactive("--model mock/mock", "mock", "/exit"),
}


class Terminal:
    def __init__(self, agent, *arguments):
        self.agent, self._how = agent, INTERACTIVE[agent.name]
        skip_first_questions(agent)
        self._screen = _Screen(COLUMNS, ROWS)
        self._stream = pyte.ByteStream(self._screen)
        self._child = pexpect.spawn(
            str(agent.program),
            [*self._how.arguments.split(), *arguments],
            env=os.environ | agent.environ | {"TERM": "xterm-256color"},
            dimensions=(ROWS, COLUMNS),
        )
        self._screen.write_process_input = self._child.send

    @property
    def rows(self):
        return self._screen.display

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.rows).rstrip()

    def wait_until(self, condition):
        """Keeps reading meanwhile, or the agent would stall on its output."""
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, self.text
            self._read()
        return result

    def wait_for(self, text):
        self.wait_until(lambda: text in self.text)

    def wait_until_ready(self):
        self.wait_for(self._how.ready)

    def press(self, key):
        self._child.send(key)

    def enter(self, line):
        """Enter follows the echo: in the same breath it would be part of a paste."""
        self.wait_until(lambda: self._type(line))
        self._read()
        self.press(ENTER)

    def prompt(self, line, *script):
        """Returns the first request that it causes. The turn goes on."""
        model = self.agent.model
        model.script, earlier = list(script), len(model.requests)
        self.enter(line)
        return self.wait_until(lambda: model.requests[earlier:])[0]

    def leave(self):
        self.enter(self._how.leave)
        self.wait_until(lambda: not self._child.isalive())

    def kill(self, how=None):
        """With SIGKILL, unless `how` is another signal. SIGHUP is what a closed window sends."""
        if self._child.isalive():
            with suppress(ProcessLookupError):
                os.killpg(self._child.pid, how or signal.SIGKILL)
            self.wait_until(lambda: not self._child.isalive())

    def close(self):
        self.kill()
        self._child.close()

    def _type(self, line):
        """Whether it was echoed: an agent drops what is typed while it runs a slash command.

        The echo is a new row, since a tip or an old prompt with the same words may come and go.
        """
        before = Counter(self.rows)
        self.press(line)
        deadline = time.monotonic() + ECHO_PATIENCE
        while time.monotonic() < deadline:
            self._read()
            if any(line in row for row in Counter(self.rows) - before):
                return True
        return False

    def _read(self):
        time.sleep(0.2)
        with suppress(pexpect.TIMEOUT, pexpect.EOF):
            while True:
                self._stream.feed(self._child.read_nonblocking(2**16, timeout=0))


class _Screen(pyte.Screen):
    def report_device_status(self, mode=0, **_):
        """pyte fails on the private form of this question."""
        super().report_device_status(mode)

    def select_graphic_rendition(self, *_, **__):
        """The same, and no test reads colours."""


def skip_first_questions(agent):
    box = agent.box
    if agent.name == "claude" and not (box.home / ".claude.json").exists():
        answers = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": ["mock"], "rejected": []},
            "projects": {str(box.project): {"hasTrustDialogAccepted": True}},
        }
        box.write(".claude.json", answers)
    if agent.name == "copilot":
        box.write(".copilot/config.json", {"trustedFolders": [str(box.project)]})
    if agent.name == "codex":
        agent.trust_project()
