"""What the released commit set up is upgraded and taken out by this one."""

from tests.support import released
from tests.support.sandbox import MONDAY, payload, posix_only
from timeaware.runtime.base.durations import DAY

pytestmark = posix_only


def test_the_released_program_is_the_one_that_runs(box):
    sources = released.checkout(box) / "src"
    released.timeaware(box, "--version")
    assert list(sources.glob("timeaware/__pycache__/cli.*.pyc"))


def test_an_upgrade_of_a_projects_setup_is_not_taken_for_a_reinstall(box):
    def fire(event, at):
        sent = payload(f"claude/{event}", session_id="old")
        return box.run(["sh", box.launcher, "claude"], sent, environ={"TIMEAWARE_NOW": at}).out

    released.timeaware(box, "setup", "claude", "--scope", "project", "--yes")
    fire("UserPromptSubmit", MONDAY)
    fire("Stop", MONDAY + 5)
    box.timeaware("setup", "claude", "--scope", "project", "--yes")
    assert "2d since the last activity" in fire("UserPromptSubmit", MONDAY + 2 * DAY + 5)
