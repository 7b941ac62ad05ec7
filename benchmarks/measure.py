"""A place to measure in, and the times and peak memory of whole processes."""

import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from statistics import median

from tests.support.sandbox import Sandbox
from timeaware.runtime import settings
from timeaware.runtime.handling import handler
from timeaware.runtime.handling.surroundings import Hook

NUMBERS = count()
GIVEN = dict(os.environ)  # A sandbox replaces the environment.


@contextmanager
def sandbox():
    with tempfile.TemporaryDirectory() as scratch:
        yield Sandbox.entered(Path(scratch).resolve() / "box")


def in_process(event, now):
    """All that the hook does with an event, without starting one. Returns the note."""
    os.environ["TIMEAWARE_NOW"] = f"{now:.3f}"
    hook = Hook(event=event, payload_hash=str(next(NUMBERS)), settings=settings.load(), install="")
    return handler.handle(hook)


def seconds(command, stdin=b"", **environ):
    started = time.perf_counter()
    subprocess.run(command, input=stdin, env=os.environ | environ, capture_output=True, check=True)
    return time.perf_counter() - started


def peak_memory(command, stdin=b""):
    """By GNU time: a child of this process would start with this process's own peak."""
    ran = subprocess.run(
        ["/usr/bin/time", "-f", "%M", *command], input=stdin, capture_output=True, check=True
    )
    return int(ran.stderr.split()[-1])


def medians(rounds, **trials):
    """The trials take turns, so that a busy moment falls on all of them alike."""
    results = {name: [] for name in trials}
    for _ in range(rounds):
        for name, trial in trials.items():
            results[name].append(trial())
    return {name: median(figures) for name, figures in results.items()}
