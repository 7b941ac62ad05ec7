"""Runs a hook in `hook_loop.py`, on Windows, which starts Python slowly and cannot fork."""

import atexit
import os
import pickle
import subprocess
from functools import cache
from pathlib import Path

from . import forked_hooks, sandbox

# Other code may change Python's own modules, which the next hook would inherit.
USUAL_STARTS = [
    sandbox.start_of_hook(limits) for limits in (sandbox.MORE_TIME, sandbox.MORE_TIME_FOR_STATUS)
]


def can_run(command, options):
    """Whether the loop would behave as the process that `subprocess.run` was asked for."""
    if not sandbox.WINDOWS or not forked_hooks.is_plain_hook(command, options):
        return False
    return command[4] in USUAL_STARTS and "TZ" not in options["env"]


def run(command, options, tests_folder):
    request = {
        "code_and_arguments": command[4:],
        "environ": options["env"],
        "folder": os.getcwd(),
        "stdin": options["input"],
    }
    loop = _loop(tests_folder)
    pickle.dump(request, loop.stdin)
    loop.stdin.flush()
    if not loop.stdout.peek(1):
        _loop.cache_clear()
        raise AssertionError(f"the hook's loop has ended:\n{loop.stderr.read().decode()}")
    return subprocess.CompletedProcess(command, *pickle.load(loop.stdout))


@cache
def _loop(folder):
    script, sources = Path(__file__).with_name("hook_loop.py"), sandbox.REPOSITORY / "src"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    loop = subprocess.Popen([*forked_hooks.PYTHON, str(script), str(sources)], cwd=folder, **pipes)
    atexit.register(loop.communicate)
    return loop
