"""What the product's own commands say of a real session, at the test's time."""

import json
import os
from unittest import mock

# Its exit code is hidden, and its last line is pytest's.
PIPED_FAILURE = "pytest 2>&1 | tail -5"


def fake_pytest(box):
    box.program("pytest", "echo '==== 1 failed, 7 passed in 0.12s ===='; exit 1")


def calls(agent):
    """With each job's end merged in."""
    return [json.loads(line) for line in _run(agent, "ledger", "--json").out.splitlines()]


def endings(agent):
    return [(row["task"] or row["tool"], row["outcome"], row["exit_code"]) for row in calls(agent)]


def status(agent):
    (session,) = _run(agent, "sessions", "--json").json["sessions"]
    return session["status"]


def _run(agent, *arguments):
    with mock.patch.dict(os.environ, TIMEAWARE_NOW=str(agent.model.clock.time)):
        return agent.box.timeaware(*arguments)
