"""The ground moved: someone else put the checkout on another branch."""

import pytest

from tests.support.sandbox import posix_only
from timeaware.runtime.base.table import table

from .claude_session import begun

pytestmark = posix_only


@pytest.fixture
def session(box):
    box.git("init", "-q", "-b", "main")
    box.git("commit", "--allow-empty", "-m", "one")
    return begun(box)


def test_it_is_told_once_with_no_gap_and_no_new_commit(box, session):
    box.git("switch", "-c", "docs")
    assert session.run("ls", 300) == "The git branch here has changed from `main` to `docs`."
    assert session.run("ls") == ""


def test_its_own_switch_and_a_switch_back_are_not_told(box, session):
    box.git("switch", "-c", "docs")
    assert session.run("git switch -c docs && make") == session.run("ls") == ""
    box.git("switch", "main")
    session.send("Stop", 1)
    box.git("switch", "docs")
    assert session.prompt(5) == ""


def test_a_name_that_is_not_plain_is_left_out(box, session):
    box.git("switch", "-c", "修正/ログイン")
    assert session.prompt(5) == "The git branch here has changed from `main`."


def test_wide_letters_line_up_in_a_table():
    assert table([("修正", "a"), ("main", "b")]) == "修正  a\nmain  b"
