"""What changed during a gap."""

import json
import os
import signal
import sys
import threading
import time

import pytest

from tests.support.sandbox import MONDAY, posix_only
from timeaware.runtime.adapters import cursor
from timeaware.runtime.base.durations import DAY
from timeaware.runtime.handling import watch
from timeaware.runtime.store.formats.key import Key

from .day import Day


class Session:
    def __init__(self, box, folder, now=MONDAY):
        self.box, self.folder, self.now = box, folder, now

    def send(self, kind, after=5, **call):
        self.now += after
        event = {
            "v": 1,
            "kind": kind,
            "session": "s",
            "folder": str(self.folder),
            "can_speak": True,
        }
        event["call"] = {"success": True, "duration_ms": 0, **call}
        return json.loads(self.box.hook("shim", "test", stdin=event, at=self.now).out)["text"]

    def read(self, *names):
        for name in names:
            self.box.write(self.folder / name, "one")
            self.send("call", tool="read", args={"path": name})

    def changes(self, kind="prompt", **call):
        note = self.send(kind, DAY, **call)
        assert "since the last activity" in note
        return note.partition("Changed since: ")[2]


@pytest.fixture
def session(box):
    return Session(box, box.project)


def test_changed_and_deleted_files_are_named_once_and_touched_ones_never(box, session):
    session.read("src/api.py", "gone.md", "touched.md", "same.md")
    session.send("turn_end")
    (box.project / "src/api.py").write_text("other")
    (box.project / "gone.md").unlink()
    os.utime(box.project / "touched.md", (1, 1))
    assert session.changes() == "`gone.md`, `src/api.py`."
    assert session.changes() == ""


def test_the_agents_own_edits_are_not_named_even_if_the_turn_was_interrupted(box, session):
    session.read("a.py")
    (box.project / "a.py").write_text("by sed")
    session.send("call", tool="bash", args={"command": "sed -i s/one/two/ a.py"})
    assert session.changes() == ""


def test_a_command_that_ends_a_gap_is_not_told_of_its_own_work(box):
    session = Session(box, box.project, time.time() - DAY - 10)
    session.read("theirs.py", "own.py")
    (box.project / "theirs.py").write_text("other")
    os.utime(box.project / "theirs.py", (session.now + 60,) * 2)
    (box.project / "own.py").write_text("by the command")
    os.utime(box.project / "own.py", (session.now + DAY,) * 2)
    assert session.changes("call", tool="bash", args={"command": "make"}) == "`theirs.py`."


def test_a_patch_names_its_files(box, session):
    box.write(box.project / "a.txt", "one")
    session.send(
        "call", tool="apply_patch", args={"command": "*** Begin Patch\n*** Add File: a.txt\n+one\n"}
    )
    (box.project / "a.txt").write_text("other")
    assert session.changes() == "`a.txt`."


def test_only_so_many_files_are_watched(box, session):
    names = [f"f{number}" for number in range(80)]
    for half in names[:40], names[40:]:
        for name in half:
            box.write(box.project / name, "one")
        patch = "*** Begin Patch\n" + "".join(f"*** Update File: {name}\n" for name in half)
        session.send("call", tool="apply_patch", args={"command": patch})
    for name in names:
        (box.project / name).unlink()
    assert session.changes() == "`f79`, `f78`, `f77`, `f76`, `f75` and 45 other files."


@posix_only
def test_a_pipe_is_never_opened(box, session):
    os.mkfifo(box.project / "pipe")
    session.send("call", tool="read", args={"path": "pipe"})
    assert session.changes() == ""


@posix_only
@pytest.mark.parametrize("layout", ["loose", "packed", "worktree", "detached"])
def test_head_is_followed(box, layout):
    box.git("init", "-q")
    box.git("commit", "--allow-empty", "-m", "one")
    folder = box.project
    if layout == "worktree":
        box.git("worktree", "add", folder := box.folder / "tree")
    elif layout == "detached":
        box.git("checkout", "--detach")
    (folder / "inner").mkdir()
    session = Session(box, folder / "inner")
    session.send("prompt")
    box.git("-C", folder, "commit", "--allow-empty", "-m", "the agent's")
    session.send("turn_end")
    if layout != "loose":
        box.git("pack-refs", "--all")
    assert session.changes() == ""
    box.git("-C", folder, "commit", "--allow-empty", "-m", "someone else's")
    if layout != "loose":
        box.git("pack-refs", "--all")
    assert session.changes() == "git HEAD moved."


def test_an_edit_that_ends_a_gap_is_not_named_as_someone_elses(box, session):
    session.read("own.py", "theirs.py")
    for name in "own.py", "theirs.py":
        (box.project / name).write_text("other")
    assert session.changes("call", tool="edit", args={"path": "own.py"}) == "`theirs.py`."


@pytest.mark.skipif(sys.platform != "linux", reason="leases are Linux's")
def test_a_file_that_is_slow_to_open_costs_only_its_own_name(box, session):
    import fcntl

    session.read("leased.py", "other.py")
    for name in "leased.py", "other.py":
        (box.project / name).write_text("other")
    handler = signal.signal(signal.SIGIO, signal.SIG_IGN)
    with (box.project / "leased.py").open("r+") as leased:
        fcntl.fcntl(leased, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        assert session.changes() == "`other.py`."
    signal.signal(signal.SIGIO, handler)


def test_a_folder_that_never_answers_is_given_up_and_no_longer_watched(box, monkeypatch):
    never = threading.Event()
    monkeypatch.setattr(watch, "_fingerprint", lambda *_: never.wait())
    day = Day()
    day.state.watched = {"/dead/file": [1, 1, "x"]}
    day.prompt(snapshot=watch.look(day.state.watched, "", Key(str(box.state))))
    never.set()
    assert day.state.watched == {}


def test_cursors_windows_root_is_a_path():
    sent = {"hook_event_name": "stop", "workspace_roots": ["/c:/Users/pat"]}
    assert cursor.read(sent, []).folder == "c:/Users/pat"


@posix_only
def test_head_is_that_of_the_worktree_that_the_agent_has_moved_into(box, session):
    box.git("init", "-q")
    box.git("commit", "--allow-empty", "-m", "one")
    box.git("worktree", "add", "trees/feature")
    session.send("prompt")
    session.folder = box.project / "trees/feature"
    session.send("turn_end")
    box.git("commit", "--allow-empty", "-m", "on main")
    assert session.changes() == ""
