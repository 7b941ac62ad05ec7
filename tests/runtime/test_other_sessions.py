"""Edits that another session made in the same working tree."""

import pytest

from tests.support.sandbox import posix_only
from timeaware.runtime.base.durations import MINUTE

from .claude_session import ClaudeSession, begun


def patch(session, *names, name="theirs", agent="codex", folder=None):
    text = "*** Begin Patch\n" + "".join(f"*** Update File: {each}\n" for each in names)
    call = {"tool": "apply_patch", "args": {"input": text}, "success": True}
    sent = {"v": 1, "kind": "call", "session": name, "folder": str(folder or session.folder)}
    session.now += 1
    session.box.hook("shim", agent, stdin={**sent, "call": call}, at=session.now)


@pytest.fixture
def ours(box):
    session = begun(box, TIMEAWARE_UNATTENDED="off")
    for name in "src/api.py", "src/c.py", "a b", "<c>", "a.py", "b.py", "new.py":
        session.use("Read", name)
    return session


def test_a_file_that_this_session_never_touched_is_not_told_then_or_later(ours):
    patch(ours, "theirs.py")
    assert ours.run("ls") == ours.use("Read", "theirs.py") == ours.run("ls") == ""
    patch(ours, "theirs.py", "more.py")
    assert ours.run("ls") == "Another session (Codex) edited `theirs.py` 1s ago."


def test_the_next_note_tells_it_once_with_plain_names_only(ours):
    patch(ours, "src/api.py", "a b", "<c>")
    note = "Another session (Codex) edited `src/api.py` and 2 other files 20s ago."
    assert [ours.run("ls", 20), ours.run("ls", 6 * MINUTE)] == [note, ""]


def test_within_five_minutes_only_a_newly_touched_file_that_was_read_is_told(ours):
    ours.use("Read", "read.py")
    patch(ours, "a.py")
    assert "a.py" in ours.run("ls", 5)
    patch(ours, "a.py")
    assert ours.run("ls") == ""
    patch(ours, "read.py", name="third", agent="pi")
    assert ours.run("ls") == "Other sessions (Pi, Codex) edited `read.py`, `a.py` 1s ago."
    patch(ours, "read.py")
    assert ours.run("ls", 4 * MINUTE) == ""
    assert ours.run("ls", MINUTE) == "Another session (Codex) edited `read.py` 5m ago."


def test_its_own_work_a_failed_edit_and_what_came_before_it_do_not_count(box, ours):
    ours.use("Edit", "own.py")
    ours.use("Edit", "childs.py", agent_id="a")
    other = ClaudeSession(box, "other", now=ours.now + 1)
    assert "edited" not in other.prompt()
    other.send("PostToolUseFailure", 1, tool_name="Edit", tool_input={"file_path": "x.py"})
    assert ours.run("ls", 5) == ""
    other.now = ours.now
    other.use("Write", "new.py")
    assert ours.run("ls", 2) == "Another session (Claude Code) edited `new.py` 1s ago."


@posix_only
def test_a_subfolder_is_the_same_tree_and_a_worktree_inside_it_is_not(box, ours):
    box.git("init", "-q")
    box.git("commit", "--allow-empty", "-m", "one")
    box.git("worktree", "add", "trees/one")
    for name in "trees/one/a.py", "trees/one/b.py":
        ours.use("Read", name)
    patch(ours, "a.py", folder=box.project / "trees/one")
    patch(ours, "trees/one/b.py")
    assert ours.run("ls") == ""
    patch(ours, "c.py", folder=box.project / "src")
    assert "edited `src/c.py`" in ours.run("ls")


@pytest.mark.parametrize(
    "setting", [{"TIMEAWARE_OTHER_SESSIONS": "no"}, {"TIMEAWARE_PRESET": "sparse"}]
)
def test_it_can_be_turned_off(box, setting):
    session = begun(box, **setting)
    session.use("Read", "a.py")
    patch(session, "a.py")
    assert session.run("ls") == ""


def test_a_corrupt_record_is_started_afresh(box, ours):
    patch(ours, "a.py")
    (record,) = box.state.glob("projects/*/edits.json")
    record.write_text('{"edits": [3, {"at": "x"}]}')
    assert ours.run("ls") == ""
    patch(ours, "b.py")
    assert "edited `b.py`" in ours.run("ls")


def test_it_goes_on_after_the_clock_goes_back(ours):
    ours.run("ls", -24 * 60 * MINUTE)
    patch(ours, "a.py")
    assert "edited `a.py`" in ours.run("ls")
