"""`learn` survives any file, claims only what it stored, and gives the model only its own time."""

import errno
import sys

import pytest

from tests.support.sandbox import MONDAY
from timeaware.learning.readers import logs
from timeaware.runtime.base import files
from timeaware.runtime.base.clock import utc
from timeaware.runtime.base.durations import DAY, HOUR

from .stored import learn, rows, runs, seconds
from .transcripts import Claude, Codex

MAY_GO_ON = {"sessions whose latest turn may still go on": 1}
STOPPED = "[Request interrupted by user for tool use]"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="sets Linux's resource limits")


def limited(box, limit, most, *arguments, code=0):
    start = (
        f"import os, resource, sys; resource.setrlimit(resource.{limit}, ({most}, {most})); "
        "os.execv(sys.argv[1], sys.argv[1:])"
    )
    return box.run([sys.executable, "-c", start, *box.command(*arguments)], code=code)


def times(box):
    report = box.timeaware("report", "--json").json
    return tuple(round(report[f"{use}_seconds"]) for use in ("model", "tool", "unknown"))


@linux_only
def test_where_nothing_can_be_written_there_is_only_the_error(box):
    Claude(box).turn()
    said = limited(box, "RLIMIT_FSIZE", 0, "learn", code=1).said
    assert said.startswith("Nothing was learnt.") and "too large" in said and not rows(box)
    assert learn(box)["calls"] == 1


def test_a_disk_that_fills_up_leaves_the_count_of_what_was_stored(box, monkeypatch):
    for number in range(3):
        Claude(box, str(number), now=MONDAY - DAY + number * HOUR).turn()
    replace = files.replace

    def with_room_for_one_ledger(path, *arguments, **options):
        if path.endswith(".jsonl") and rows(box):
            raise OSError(errno.ENOSPC, "No space left on device", path)
        replace(path, *arguments, **options)

    with monkeypatch.context() as patched:
        patched.setattr(files, "replace", with_room_for_one_ledger)
        result = learn(box, code=1)
    assert (result["sessions"], result["calls"], len(rows(box))) == (1, 1, 1)
    assert learn(box)["calls"] == 2 and len(runs(box)) == 3


@linux_only
def test_a_file_that_ends_in_700_megabytes_is_passed_over_in_a_gigabyte_of_memory(box):
    huge = Claude(box, "huge", now=MONDAY - 2 * DAY)
    huge.turn(took=10)
    with huge.path.open("ab") as file:
        file.truncate(700 * 10**6)  # It takes no room on the disk.
    Claude(box).turn(took=20)
    said = limited(box, "RLIMIT_AS", 10**9, "learn", "claude").said
    assert "files with a line over the limit of 128 MiB: 1" in said and runs(box) == [20]


@pytest.mark.parametrize(("over", "calls"), [(0, 1), (1, 0)])
def test_a_line_at_the_limit_is_read(box, monkeypatch, over, calls):
    claude = Claude(box)
    claude.run("make test", 10, "x" * 5000)
    longest = max(map(len, claude.path.read_bytes().splitlines(keepends=True)))
    monkeypatch.setattr(logs, "LONGEST_LINE", longest - over)
    assert learn(box)["calls"] == calls


def test_no_depth_of_nesting_stops_the_other_files(box):
    for depth in range(800, 1100, 10):
        deep = Claude(box, f"deep-{depth}", now=MONDAY - 2 * DAY)
        deep.answer(deep.ask("DEEP", tool="Other"), 1)
        deep.path.write_text(deep.path.read_text().replace('"DEEP"', "[" * depth + "]" * depth))
    Claude(box).turn(took=20)
    learn(box)
    assert runs(box) == [20]


@pytest.mark.parametrize("stop_reason", [None, "end_turn"], ids=["streaming", "held by a hook"])
def test_in_the_middle_of_a_turn_the_rest_comes_later(box, monkeypatch, stop_reason):
    claude = Claude(box, now=MONDAY - 100)
    claude.prompt()
    claude.run("make test", 10)
    words = [{"type": "text", "text": "Now the others."}]
    claude.row("assistant", 3, message={"content": words, "stop_reason": stop_reason})
    assert learn(box)["passed_over"] == MAY_GO_ON
    assert seconds(box) == [10] and not rows(box, "turn_end")
    claude.run("make test", 600)
    claude.stop()
    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY + 2 * HOUR))
    assert learn(box)["passed_over"] == {}
    assert seconds(box) == [10, 600]
    assert [row["at"] for row in rows(box, "turn_end")] == [utc(claude.now)]


def test_a_turns_end_is_learnt_later_from_a_file_that_has_not_changed(box, monkeypatch):
    claude = Claude(box, now=MONDAY - 400)
    claude.turn()
    claude.turn()
    assert learn(box)["calls"] == 2 and len(rows(box, "turn_end")) == 1
    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY + HOUR))
    assert learn(box)["calls"] == 0 and len(rows(box, "turn_end")) == 2


def test_a_command_that_codex_still_polls_is_learnt_once_it_has_ended(box):
    codex = Codex(box, now=MONDAY - 100)
    codex.prompt()
    codex.call("exec_command", 10, "running with session ID 7", cmd="make test")
    assert learn(box, agent="codex")["passed_over"] == MAY_GO_ON
    codex.call("write_stdin", 29, "exited with code 0", session_id=7)
    learn(box, agent="codex")
    assert [row["outcome"] for row in rows(box)] == ["ok"] and runs(box) == [40]


def script(codex, source="await work()"):
    codex.prompt()
    codex.log("custom_tool_call", 3, name="exec", call_id="script", input=source)


def end_script(codex, after):
    codex.log("custom_tool_call_output", after, call_id="script", output="Script completed")
    codex.log("task_complete", 2)


@pytest.mark.parametrize("command", [0, 100, 600], ids=["no command", "a part", "all of it"])
def test_a_script_of_code_mode_is_the_tools_time(box, command):
    codex = Codex(box)
    script(codex)
    if command:
        codex.command("make test", command)
    end_script(codex, 600 - command)
    learn(box, agent="codex")
    assert times(box) == (5, 600, 0) and runs(box) == ([command] if command else [])
    assert ("exec" in [row["tool"] for row in rows(box)]) == (command < 600)


def test_a_script_that_the_person_stopped_is_the_tools_time(box):
    codex = Codex(box)
    script(codex)
    codex.log("turn_aborted", 600)
    learn(box, agent="codex")
    assert times(box) == (3, 600, 0)


def test_a_script_that_may_have_waited_for_approval_is_not_known(box):
    codex = Codex(box)
    script(codex, 'await tools.exec_command({sandbox_permissions: "require_escalated"})')
    codex.now += 500
    codex.command("make test", 100)
    end_script(codex, 0)
    learn(box, agent="codex")
    assert times(box) == (5, 100, 500)


def test_polling_a_job_that_never_ends_is_the_tools_time(box):
    codex = Codex(box)
    codex.prompt()
    codex.call("exec_command", 10, "running with session ID 7", cmd="npm run dev")
    codex.call("write_stdin", 300, "running with session ID 7", session_id=7)
    codex.log("task_complete")
    learn(box, agent="codex")
    assert times(box) == (3, 310, 0)


def test_the_time_before_codex_applies_a_patch_is_not_known(box):
    codex = Codex(box)
    codex.prompt()
    codex.log("custom_tool_call", name="apply_patch", call_id="patch", input="")
    codex.log("patch_apply_end", 600, call_id="patch", status="completed")
    codex.log("custom_tool_call_output", 0, call_id="patch")
    codex.log("task_complete")
    learn(box, agent="codex")
    assert times(box) == (2, 0, 600) and len(rows(box)) == 1


def test_the_time_until_a_person_refuses_a_call_is_not_the_models(box):
    claude = Claude(box)
    claude.prompt()
    claude.answer(claude.ask("make deploy"), 600, "The user doesn't want to proceed", failed=True)
    claude.stop()
    learn(box)
    assert times(box) == (5, 0, 600)


def test_the_time_until_esc_in_an_older_claude_code_is_not_known(box):
    """Its transcript does not say whether the call ran or waited for approval."""
    claude = Claude(box)
    claude.prompt()
    claude.answer(claude.ask("make deploy"), 600, "The user doesn't want to proceed", failed=True)
    claude.row("user", message={"content": [{"type": "text", "text": STOPPED}]})
    learn(box)
    assert times(box) == (2, 0, 600)
