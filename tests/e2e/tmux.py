"""Real agents side by side, in a tmux server of the test's own, with a terminal attached to it."""

import os
import shlex
import signal
import tempfile
import time
from contextlib import suppress

import pexpect

from .terminal import COLUMNS, INTERACTIVE, ROWS, Terminal, skip_first_questions

CONFIG = """
set -g allow-passthrough on
set -g default-terminal tmux-256color
set -g default-shell /bin/sh
set -g extended-keys on
"""


class Tmux:
    def __init__(self, box, *first):
        """`first` is the command in the window that the terminal shows."""
        self.box, self.received, self._panes = box, b"", []
        self._folder = tempfile.TemporaryDirectory(dir="/tmp")  # A socket's path must be short.
        config = box.write(box.folder / "tmux.conf", CONFIG)
        self._command = ["tmux", "-S", f"{self._folder.name}/socket", "-f", str(config)]
        self.run("new-session", "-d", "-x", 80, "-y", 24, shlex.join(first))
        self._terminal = pexpect.spawn(
            "tmux",
            [*self._command[1:], "attach"],
            env=os.environ | {"TERM": "xterm-256color"},
            dimensions=(24, 80),
        )

    def run(self, *arguments):
        return self.box.run([*self._command, *arguments]).out.rstrip()

    def text(self, pane="%0"):
        return self.run("capture-pane", "-p", "-t", pane)

    def open(self, agent, *arguments):
        self._panes.append(Pane(self, agent, *arguments))
        return self._panes[-1]

    def read(self):
        with suppress(pexpect.TIMEOUT, pexpect.EOF):
            while True:
                self.received += self._terminal.read_nonblocking(2**16, timeout=0)

    def close(self):
        for pane in self._panes:
            pane.close()
        self.run("kill-server")
        self._terminal.close()
        self._folder.cleanup()


class Pane(Terminal):
    def __init__(self, tmux, agent, *arguments):
        self.agent, self._how, self._tmux = agent, INTERACTIVE[agent.name], tmux
        skip_first_questions(agent)
        environ = [f"{name}={value}" for name, value in agent.environ.items()]
        command = ["env", *environ, str(agent.program), *self._how.arguments.split(), *arguments]
        made = tmux.run("new-window", "-dP", "-F", "#{pane_id} #{pane_pid}", *command)
        self.id, self._process = made.split()
        tmux.run("resize-window", "-t", self.id, "-x", COLUMNS, "-y", ROWS)

    @property
    def rows(self):
        return self._tmux.text(self.id).splitlines()

    def press(self, key):
        self._tmux.run("send-keys", "-t", self.id, "-l", key)

    def close(self):
        with suppress(ProcessLookupError):
            os.killpg(int(self._process), signal.SIGKILL)

    def _read(self):
        time.sleep(0.2)
        self._tmux.read()
