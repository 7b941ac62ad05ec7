"""status and a first setup over all agents, in starts of a bare interpreter."""

import compileall
import sys
from pathlib import Path

from tests.install.places import AGENTS
from timeaware import resources

from .measure import medians, seconds


def run(box):
    compileall.compile_dir(resources.PACKAGE, quiet=1)  # As pip does when it installs.
    program = Path(sys.executable).with_name("timeaware")

    def first_setup():
        box.timeaware("uninstall", "--purge", "--yes")
        return seconds([program, "setup", *AGENTS, "--yes", "--trust", "--json"])

    time = medians(
        25,
        bare=lambda: seconds([sys.executable, "-I", "-S", "-c", "pass"]),
        setup=first_setup,
        status=lambda: seconds([program, "status", "--json"]),
    )
    yield (
        f"status --json, in starts of {time['bare'] * 1000:.1f} ms",
        time["status"] / time["bare"],
        15,
    )
    yield "first setup --yes --json", time["setup"] / time["bare"], 40
