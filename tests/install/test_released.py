"""What the released commit set up is upgraded and taken out by this one."""

from tests.support import released
from tests.support.sandbox import posix_only

pytestmark = posix_only


def test_the_released_program_is_the_one_that_runs(box):
    sources = released.checkout(box) / "src"
    released.timeaware(box, "--version")
    assert list(sources.glob("timeaware/__pycache__/cli.*.pyc"))
