"""Whatever the hook, a fork, a kill or an earlier run left behind, each thing counts once."""

import json
import os
from itertools import count

import pytest

from tests.runtime.claude_session import ClaudeSession
from tests.support.sandbox import MONDAY, payload
from timeaware.learning import workers
from timeaware.runtime.base import files
from timeaware.runtime.store import sessions
from timeaware.runtime.store.formats.ledger_rows import ended_at

from .stored import forget_what_was_read, learn, rows, runs, seconds
from .transcripts import Claude, Codex


def heard_turn(box, claude, took, *, ends=True):
    """A turn in the transcript that the hook records too, a little later by its own clock."""
    hook = ClaudeSession(box, claude.name, now=claude.now + 0.3)
    call_id = claude.turn(took=took)
    hook.prompt(60)
    if ends:
        hook.run("make test", 2 + took, took - 0.1, tool_use_id=call_id)
        hook.send("Stop", 3, background_tasks=[])
    return hook


def test_a_second_run_reads_nothing_and_changes_nothing(box):
    Claude(box).turn()
    assert learn(box)["calls"] == 1
    before = box.tree(box.state)
    assert learn(box)["files_read"] == 0
    forget_what_was_read(box)
    again = learn(box)
    assert (again["files_read"], again["sessions"]) == (1, 0) and box.tree(box.state) == before


@pytest.mark.parametrize("is_compressed", [False, True])
def test_what_the_hook_missed_goes_around_what_it_recorded(box, is_compressed):
    claude = Claude(box)
    claude.turn(took=10)
    heard_turn(box, claude, 20).send("SessionEnd.exit")
    claude.turn(took=30)
    ((_, session),) = sessions.newest_first(str(box.state))
    if is_compressed:
        session.ledger.compress()
    assert learn(box)["calls"] == 2
    assert seconds(box) == runs(box) == [10, 19.9, 30]
    assert len(rows(box, "prompt")) == len(rows(box, "turn_end")) == 3 and rows(box, "note")
    times = list(map(ended_at, rows(box, None)))
    assert times == sorted(times)


def test_the_present_turn_of_an_open_session_is_left_to_the_hook(box):
    claude = Claude(box, now=MONDAY - 300)
    claude.turn(took=10)
    hook = heard_turn(box, claude, 20, ends=False)
    assert learn(box)["passed_over"] == {"sessions whose latest turn may still go on": 1}
    assert seconds(box) == [10]
    assert box.timeaware("sessions", "--json").json["sessions"][0]["status"] == "working"
    hook.run("make test", 22, 20)
    hook.send("Stop", 3)
    assert learn(box)["calls"] == 0 and runs(box) == [10, 20]


def test_a_file_that_grows_adds_only_its_new_rows_and_ends_its_jobs(box):
    claude = Claude(box, now=MONDAY - 9000)
    claude.turn(took=10)
    claude.start_job("make test", "job")
    claude.stop()
    learn(box)
    assert rows(box)[-1]["outcome"] == "running"
    claude.end_job("job", 397)
    claude.turn(took=30)
    learn(box)
    forget_what_was_read(box)
    learn(box)
    assert seconds(box) == runs(box) == [10, 400, 30]


def test_a_job_whose_end_was_never_told_does_not_run_for_ever(box):
    Claude(box).start_job("make test", "job")
    learn(box)
    assert [row["outcome"] for row in rows(box)] == ["unknown"] and runs(box) == []


@pytest.mark.parametrize("parent", ["there", "newer", "learnt", "recorded", "gone"])
def test_what_a_fork_copied_counts_once(box, parent):
    claude = Claude(box)
    heard_turn(box, claude, 10) if parent == "recorded" else claude.turn(took=10)
    if parent == "learnt":
        learn(box)
    fork = claude.fork(box, "fork")
    fork.turn(took=20)
    if parent == "newer":
        os.utime(claude.path, (fork.path.stat().st_mtime + 1,) * 2)
    elif parent != "there":
        claude.path.unlink()
    for _ in range(2):
        learn(box)
        forget_what_was_read(box)
    assert [round(took) for took in runs(box)] == [10, 20] and len(rows(box)) == 2
    assert len(rows(box, "prompt")) == len(rows(box, "turn_end")) == 2


def test_two_sessions_that_run_the_same_at_the_same_time_both_count(box):
    for name, late in ("a", 0), ("b", 0.2):
        Claude(box, name, now=MONDAY - 900 + late).turn()
    learn(box)
    assert len(rows(box)) == len(rows(box, "prompt")) == len(runs(box)) == 2


def test_codex_recalls_nothing_that_was_learnt_and_knows_of_later_turns(box):
    codex = Codex(box)

    def send(name, at):
        about = {"session_id": "s", "transcript_path": str(codex.path), "cwd": str(box.project)}
        return box.hook("codex", stdin=payload(f"codex/{name}", **about), at=at).out

    for name in "UserPromptSubmit", "Stop", "SessionEnd":
        send(name, codex.now)
    codex.now += 7200
    codex.prompt()
    codex.command("make test", 30)
    codex.log("task_complete")
    learn(box, agent="codex")
    codex.now = MONDAY - 7200
    codex.log("task_complete", 0)
    assert "2h since the last activity" in send("UserPromptSubmit", MONDAY)
    send("Stop", MONDAY + 5)
    assert seconds(box) == runs(box) == [30]


def test_after_a_stop_at_any_write_the_next_run_ends_the_same(box, monkeypatch):
    for name in "a", "b":
        claude = Claude(box, name, now=MONDAY - 9000 * len(name) - ord(name) * 500)
        claude.turn(took=ord(name))
        claude.turn("make lint")

    def stored():
        kept = (path for path in box.state.rglob("*") if path.name != "key.json")
        found = {path: path.read_bytes() for path in kept if path.is_file()}
        for path in found:
            path.unlink()
        return found

    learn(box)
    whole, replace = stored(), files.replace
    for last in count():
        writes = iter(range(last))

        def stop_in_the_end(*arguments, writes=writes, **options):
            if next(writes, None) is None:
                raise KeyboardInterrupt
            replace(*arguments, **options)

        with monkeypatch.context() as patched:
            patched.setattr(files, "replace", stop_in_the_end)
            if box.timeaware("learn", "claude", code=None).code == 0:
                break
        learn(box)
        assert stored() == whole
    assert last > 5


@pytest.mark.parametrize("threads", [1, 2], ids=["forked on Linux", "spawned"])
def test_several_processes_learn_what_one_does(box, monkeypatch, threads):
    for number in range(12):
        Claude(box, str(number), now=MONDAY - 9000 + number * 500).turn(took=10 + number)
    monkeypatch.setattr(workers, "BYTES_FOR_A_PROCESS", 1)
    monkeypatch.setattr(workers.threading, "active_count", lambda: threads)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    learn(box)
    assert runs(box) == list(range(10, 22))


def test_one_run_at_a_time(box):
    Claude(box).turn()
    with files.Lock(str(box.state / "agents/claude.learning"), 0):
        assert "is running" in box.timeaware("learn", code=1).said


def test_a_newer_releases_session_is_left_alone(box):
    Claude(box).turn()
    Claude(box, "other", now=MONDAY - 900).turn()
    newer = box.write(
        sessions.Session(str(box.state), sessions.session_name("claude", "s")).state_file, {"v": 9}
    )
    result = learn(box, code=1)
    assert "newer timeaware" in result["errors"][0] and result["sessions"] == 1
    assert json.loads(newer.read_text()) == {"v": 9}
