"""Times and peak memory of whole processes."""

import os
import subprocess
import time
from statistics import median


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
