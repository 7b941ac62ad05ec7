"""What a transcript's times can be trusted for, and what a messy one still gives."""

import json
import os
import random

import pytest

from tests.support.sandbox import posix_only
from timeaware.learning import playing, sources
from timeaware.runtime.adapters.codex import rows as codex_rows

from .stored import learn, rows, runs, seconds
from .transcripts import BY_PERSON, BY_RULE, Claude, Codex, Transcript


def test_a_wait_for_approval_is_no_part_of_a_duration(box):
    claude = Claude(box)
    claude.prompt()
    marked = claude.ask("make test")
    claude.row("call-started", 600, toolUseId=marked)
    claude.answer(marked, 40, **BY_PERSON)
    claude.answer(claude.ask("make test"), 500, **BY_PERSON)
    learn(box)
    assert seconds(box) == [40, None] and runs(box) == [40]
    assert [wait["exact"] for wait in rows(box, "wait")] == [True, False]


@pytest.mark.parametrize(("mode", "known"), [("default", []), ("bypassPermissions", [0.5, 300])])
def test_an_older_transcript_gives_times_only_where_nobody_was_asked(box, mode, known):
    claude = Claude(box)
    claude.prompt(mode=mode)
    for took in 0.5, 300:
        claude.answer(claude.ask("make test"), took)
    claude.stop()
    assert learn(box)["calls_without_duration"] == 2 - len(known)
    assert runs(box) == known
    report = box.timeaware("report", "--json").json
    assert report["unknown_seconds"] == (0 if known else 300) and report["model_seconds"] < 10


def test_progress_rows_give_the_start_and_their_lack_shows_a_wait(box):
    claude = Claude(box)
    claude.prompt()
    slow = claude.ask("make test")
    progress = {"type": "bash_progress", "elapsedTimeSeconds": 3}
    claude.row("progress", 203, data=progress, parentToolUseID=slow)
    claude.answer(slow, 57)
    claude.answer(claude.ask("make test"), 1)
    claude.answer(claude.ask("make test"), 90)
    learn(box)
    assert seconds(box) == [60, 1, None] and len(rows(box, "wait")) == 2


def test_calls_that_were_asked_for_together_run_in_turn(box):
    claude = Claude(box)
    claude.prompt(mode="auto")
    first, second = claude.ask("make"), claude.ask("make test", after=0)
    claude.answer(first, 50)
    claude.answer(second, 20)
    learn(box)
    assert seconds(box) == [50, 20]


def test_only_a_persons_prompt_and_a_call_that_ran_count(box):
    claude = Claude(box)
    for said in "hello", "<command-name>/clear", "<local-command-stdout>", "<task-notification>":
        claude.prompt(said)
    for refusal in "<tool_use_error>no", "The user doesn't want to proceed":
        claude.answer(claude.ask("make test"), 9, refusal, failed=True)
    learn(box)
    assert [row["human"] for row in rows(box, "prompt")] == [True, False] and not rows(box)


def test_a_subagents_rows_count_once_from_inside_progress_rows_and_its_own_file(box):
    claude, child = Claude(box), Claude(box, "s/subagents/agent-a")
    claude.prompt(mode="auto")
    child.name, child.now = "s", claude.now
    child.answer(child.ask("make test"), 30)
    inner = [json.loads(line) for line in child.path.read_text().splitlines()]
    whose = {"isSidechain": True, "agentId": "a"}
    child.path.write_text("".join(json.dumps(row | whose) + "\n" for row in inner))
    for row in inner:
        claude.row("progress", data={"type": "agent_progress", "agentId": "a", "message": row})
    learn(box)
    assert [(row["subagent"], row["duration_ms"]) for row in rows(box)] == [("a", 30_000)]


def test_an_older_codex_gives_commands_by_what_the_model_was_told(box):
    codex = Codex(box)
    codex.prompt()
    codex.call("exec_command", 4, "exited with code 2", cmd="make test")
    codex.call("exec_command", 10, "running with session ID 7", cmd="make test")
    codex.call("write_stdin", 29, "exited with code 0", session_id=7)
    codex.log("task_complete")
    learn(box, agent="codex")
    assert [row["outcome"] for row in rows(box)] == ["failed", "ok"] and runs(box) == [4, 40]


def test_what_an_older_codex_copied_into_a_fork_and_its_reviewer_are_left_out(box):
    fork = Codex(box, forked_from_id="parent")
    fork.prompt(started_at=fork.now - 500)
    fork.command("make test", 1)
    fork.prompt()
    fork.command("make test", 30)
    Codex(box, "reviewer", source={"subagent": {"other": "guardian"}}).prompt()
    assert learn(box, agent="codex")["sessions"] == 1
    assert runs(box) == [30] and len(rows(box, "prompt")) == 1


@pytest.mark.parametrize(
    ("url", "folder"),
    [
        ("file:///home/me/my%20caf%C3%A9%20100%25", "/home/me/my café 100%"),
        ("file:///C:/Users/me/my%20app", r"C:\Users\me\my app"),
        ("file://server/share/app", r"\\server\share\app"),
        ("/home/me/50%20", "/home/me/50%20"),
    ],
)
def test_codexs_folder_is_a_path(url, folder):
    assert codex_rows.folder({"cwd": url}) == folder


def test_pi_and_oh_my_pi_each_get_their_own_from_a_folder_that_they_share(box, monkeypatch):
    monkeypatch.setenv("PI_CODING_AGENT_DIR", str(box.home / "shared"))
    for name, first in ("pi", []), ("omp", [{"type": "title"}]):
        file = Transcript(box.home / f"shared/sessions/project/{name}.jsonl", Claude(box).now)
        header = {"type": "session", "id": name, "cwd": str(box.project)}
        for row in *first, header, {"type": "message", "message": {"role": "user"}}:
            file.write(row)
    box.timeaware("learn")
    assert [row["agent"] == row["session"] for row in rows(box, "prompt")] == [True, True]


def test_what_is_passed_over_is_counted_by_cause(box):
    claude = Claude(box, folder=box.folder / "gone")
    claude.turn()
    claude.row("something-new")
    claude.ask("make test")
    with claude.path.open("ab") as file:
        file.write(b'\xff\xfe\n\n{"type":"user","mess')
    (claude.path.parent / "folder.jsonl").mkdir()
    result = learn(box)
    assert seconds(box) == [100] and not result["errors"]
    assert result["passed_over"] == {
        "rows of an unknown kind": 1,
        "calls with no start or no result": 1,
        "lines that are cut short or not JSON": 2,
        "files that cannot be read": 1,
    }


@posix_only
def test_a_pipe_in_the_agents_folder_does_not_hang_it(box):
    claude = Claude(box)
    os.mkfifo(claude.path.with_name("pipe.jsonl"))
    assert learn(box)["passed_over"] == {"files that cannot be read": 1}


@pytest.mark.parametrize(("old", "new"), [('"type"', '"kind"'), ('"timestamp"', '"time"')])
def test_a_format_that_has_changed_is_an_error_every_time(box, old, new):
    claude = Claude(box)
    claude.turn()
    claude.path.write_text(claude.path.read_text().replace(old, new))
    for _ in range(2):
        assert "may have changed its format" in box.timeaware("learn", code=1).said


def sample(box, agent):
    if agent == "claude":
        file = Claude(box)
        file.turn()
        file.start_job("make", "j")
        file.end_job("j", 5)
        file.answer(file.ask("x", tool="TaskStop"), 1, toolUseResult={"task_id": "j"}, **BY_RULE)
    elif agent == "codex":
        file = Codex(box)
        file.prompt(started_at=1, turn_id="t")
        file.call("exec_command", 1, "running with session ID 7", cmd="make", workdir="a")
        file.call("write_stdin", 1, "exited with code 0", session_id=7)
        file.command("make", 1)
    else:
        file = Transcript(box.home / "sample.jsonl", Claude(box).now)
        for row in SAMPLES[agent]:
            file.write(row, 1)
    return file.path, [json.loads(line) for line in file.path.read_text().splitlines()]


USE = {"type": "toolCall", "id": "c", "arguments": {"command": "make"}}
RESULT = {"role": "toolResult", "toolCallId": "c", "toolName": "bash", "content": [{"text": "a"}]}
START = {"toolCallId": "c", "toolName": "bash", "turnId": "1", "arguments": {"command": "make"}}
SAMPLES = {
    "pi": [
        {"type": "session", "id": "s", "cwd": "/a", "parentSession": "Z_p.jsonl"},
        {"type": "message", "message": {"role": "assistant", "content": [USE], "stopReason": "a"}},
        {"type": "message", "message": RESULT | {"durationMs": 1, "details": {"jobs": [{}]}}},
    ],
    "copilot": [
        {"type": "session.start", "data": {"sessionId": "s", "context": {"cwd": "/a"}}},
        {"type": "tool.execution_start", "data": START},
        {"type": "tool.execution_complete", "data": {"toolCallId": "c", "result": {"content": ""}}},
        {"type": "system.notification", "data": {"kind": {"type": "shell_", "shellId": "j"}}},
    ],
}
ODD = None, 3, -1, 1e300, True, [], [[]], {"a": []}, "", "\ud800", "/\0", "0001-01-01T00:00:00"


def places(value):
    for key in range(len(value)) if isinstance(value, list) else list(value):
        yield value, key
        if isinstance(value[key], list | dict):
            yield from places(value[key])


@pytest.mark.parametrize("agent", ["claude", "codex", "pi", "copilot"])
def test_no_value_of_another_shape_stops_the_reading(box, agent):
    path, original = sample(box, agent)
    chance, screen = random.Random(1), playing.screen_for(agent, str(box.install))
    assert playing.read(sources.Transcript(agent, str(path), 0, 0), screen).sessions[0].lessons
    for holder, key in places(original):
        kept = holder[key]
        for holder[key] in chance.sample(ODD, 5):
            path.write_text("".join(json.dumps(row) + "\n" for row in original))
            playing.read(sources.Transcript(agent, str(path), 0, 0), screen)
        holder[key] = kept


def test_quick_runs_are_not_kept_where_an_sdk_host_hid_the_start_of_slow_ones(box):
    for name, lengths in ("mixed", [70, 2, 70, 2]), ("quick alone", [2, 2]):
        claude = Claude(box, name)
        claude.prompt()
        for took in lengths:
            claude.answer(claude.ask("make test"), took)
        claude.path.write_text(claude.path.read_text().replace("2.1.358", "2.1.50"))
    learn(box)
    assert len(rows(box)) == 6 and runs(box) == []
