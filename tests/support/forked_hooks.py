"""Runs a hook as a fork of `hook_server.py`, since starting Python is most of a hook's time."""

import atexit
import json
import os
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile

from .sandbox import REPOSITORY

PYTHON = [sys.executable, "-I", "-S"]
PLAIN_OPTIONS = {"input", "env", "capture_output", "timeout"}
LOCALE = {"LANG": "C.UTF-8"}
READ_AT_PYTHONS_START = ("LANG", "LC_", "PYTHONTZPATH")
TESTS_PROCESS = os.getpid()


def can_run(command, options):
    """Whether a fork would behave as the process that `subprocess.run` was asked for."""
    return sys.platform == "linux" and is_plain_hook(command, options)


def is_plain_hook(command, options):
    """Whether the command is a hook that needs nothing of a newly started Python."""
    if command[:4] != [*PYTHON, "-c"] or set(options) != PLAIN_OPTIONS:
        return False
    at_start = {k: v for k, v in options["env"].items() if k.startswith(READ_AT_PYTHONS_START)}
    # The server runs one hook at a time, and hooks that a test starts side by side must race.
    is_alone = (
        threading.current_thread() is threading.main_thread() and os.getpid() == TESTS_PROCESS
    )
    # A fork's streams are files, which a limit on the size of files would also close off.
    is_hook = "hook.main(" in command[4] and "setrlimit" not in command[4]
    return is_hook and at_start == LOCALE and is_alone


def run(command, options):
    umask = os.umask(0o022)
    os.umask(umask)
    request = {
        "code_and_arguments": command[4:],
        "environ": options["env"],
        "folder": os.getcwd(),
        "umask": umask,
        "parent": os.getpid(),
    }
    return subprocess.CompletedProcess(command, *_server().ask(request, options["input"]))


class Server:
    def __init__(self):
        self.streams = [TemporaryFile(buffering=0) for _ in range(3)]  # noqa: SIM115
        (its_requests, requests), (exit_codes, its_exit_codes) = os.pipe(), os.pipe()
        script, ends = Path(__file__).with_name("hook_server.py"), (its_requests, its_exit_codes)
        self.process = subprocess.Popen(
            [*PYTHON, str(script), str(REPOSITORY / "src"), *map(str, ends)],
            **dict(zip(("stdin", "stdout", "stderr"), self.streams)),
            env=LOCALE,
            pass_fds=ends,
        )
        for end in ends:
            os.close(end)
        self.requests, self.exit_codes = os.fdopen(requests, "w"), os.fdopen(exit_codes)
        atexit.register(self.stop)

    def ask(self, request, stdin):
        """The hook's exit code, output and errors."""
        for stream, content in zip(self.streams, (stdin, b"", b"")):
            stream.seek(0)
            stream.write(content)
            stream.truncate()
            stream.seek(0)
        print(json.dumps(request), file=self.requests, flush=True)
        code = self.exit_codes.readline()
        for stream in self.streams:
            stream.seek(0)
        out, err = (stream.read() for stream in self.streams[1:])
        assert code, f"the hook server has ended:\n{err.decode()}"
        return int(code), out, err

    def stop(self):
        self.requests.close()
        self.process.wait()
        for file in self.exit_codes, *self.streams:
            file.close()


_server = cache(Server)
