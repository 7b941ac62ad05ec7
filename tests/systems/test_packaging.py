"""Installed as a user would install it, far from the checkout."""

import shutil

import pytest

from tests.install.places import AGENTS
from tests.support.sandbox import payload

from .conftest import INDEX

pytestmark = pytest.mark.tools


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_setup_works_and_the_hook_outlives_the_package(box, source, wheels, origin):
    environment = box.folder / "environment"
    box.run([box.python, "-m", "venv", environment])
    package = ["--no-index", "timeaware"] if origin == "wheel" else [f"git+{source.as_uri()}"]
    box.run(
        [environment / "bin/pip", "install", "--quiet", "--find-links", wheels, *package],
        environ=INDEX,
    )
    box.run([environment / "bin/timeaware", "setup", *AGENTS, "--yes", "--trust"])
    box.run([environment / "bin/python", "-m", "timeaware", "doctor"])
    shutil.rmtree(environment)
    assert (
        "Real time"
        in box.run(["sh", box.launcher, "claude"], payload("claude/UserPromptSubmit")).out
    )
