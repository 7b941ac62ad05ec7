"""`timeaware learn` as a person meets it: what it reads, what it keeps, and what it says."""

import sys

import pytest

from tests.runtime.claude_session import ClaudeSession
from tests.support.sandbox import MONDAY, payload
from timeaware.runtime.base.durations import DAY, HOUR

from .stored import learn, rows, runs
from .transcripts import Claude


@pytest.fixture
def claude(box):
    transcript = Claude(box)
    for _ in range(3):
        transcript.turn(took=120)
    return transcript


def test_it_ends_with_the_persons_own_work(box, claude):
    said = box.timeaware("learn").said
    assert "Learnt 3 calls from 1 session of Claude Code." in said
    assert "were active for 6m" in said and "6m project make test: 3 runs, usually 2m" in said
    assert box.timeaware("learn").said == "There was nothing new to learn."


def test_a_new_sessions_first_note_has_the_usual_time(box, claude):
    learn(box)
    assert "Usually here: make test 2m" in ClaudeSession(box, "new", now=MONDAY).prompt()


def test_a_learnt_session_is_over_and_is_told_its_gap_when_resumed(box, claude):
    claude.prompt()
    claude.ask("make deploy")
    learn(box)
    (listed,) = box.timeaware("sessions", "--json", "--since", "7d").json["sessions"]
    assert listed["status"] == "ended" and not rows(box, "note")
    assert box.timeaware("sessions", "--json").json["sessions"] == []
    note = ClaudeSession(box, now=claude.now + 2 * DAY).prompt()
    assert "-08:00. 2d since the last activity" in note


def test_the_agents_word_on_later_activity_beats_what_was_learnt(box, claude):
    learn(box)
    resumed = ClaudeSession(box, now=MONDAY)
    resumed.send("SessionStart.resume", seconds_since_last_response=2 * HOUR)
    assert "2h since the last activity" in resumed.prompt()


def test_no_prompt_argument_or_output_is_kept_and_the_agents_folder_is_untouched(box):
    claude = Claude(box)
    claude.prompt("hunter2")
    claude.run("TOKEN=hunter2 curl -u me:hunter2 example.com", 40, "hunter2")
    claude.start_job("pytest -k hunter2", "job")
    before = box.tree(box.home / ".claude")
    assert learn(box)["calls"] == 2 and box.tree(box.home / ".claude") == before
    stored = [path for path in box.state.rglob("*") if path.is_file()]
    assert not any(b"hunter2" in path.read_bytes() for path in stored)
    assert sys.platform == "win32" or not any(path.stat().st_mode & 0o077 for path in stored)


def test_a_dry_run_counts_the_same_and_writes_nothing(box, claude):
    claude.fork(box, "fork")
    before = box.tree()
    dry = learn(box, "--dry-run")
    assert "Would learn 3 calls" in box.timeaware("learn", "--dry-run").said
    assert box.tree() == before and dry == learn(box)


def test_since_and_retention_limit_it_and_a_longer_reach_gets_the_rest(box):
    claude = Claude(box, now=MONDAY - 20 * DAY)
    for took in 10, 20, 30:
        claude.turn(took=took)
        claude.now += 9 * DAY
    box.configure(retention="15d")
    learn(box, "--since", "3d")
    assert runs(box) == [30]
    learn(box)
    assert runs(box) == [20, 30] and len(rows(box)) == 2


@pytest.mark.parametrize("setting", ["ledger", "enabled", "team"])
def test_nothing_is_kept_where_the_settings_forbid_it(box, claude, setting):
    if setting == "team":
        file = box.write(box.project / ".timeaware.json", {"ledger": False})
    else:
        file = box.write(".config/timeaware/config.json", {setting: False})
    assert "the settings forbid" in box.timeaware("learn").said
    assert {path.name for path in box.state.rglob("*") if path.is_file()} <= {"key.json", "upkeep"}
    file.unlink()
    assert learn(box)["calls"] == 3


@pytest.mark.parametrize("file", [".config/timeaware/config.json", "../project/.timeaware.json"])
def test_a_settings_file_that_cannot_be_read_stops_it(box, claude, file):
    path = box.write(file, '{"ledger": fals')
    assert path.name in box.timeaware("learn", code=1).said
    assert path.name in learn(box, code=1)["errors"][0]
    assert not rows(box, None)


def test_a_task_that_was_forgotten_stays_forgotten(box, claude):
    ClaudeSession(box, "new", now=MONDAY - HOUR).run("make test", took=50)
    box.timeaware("durations", "--forget", "make test")
    learn(box)
    assert runs(box) == []


def test_it_finds_an_agents_folder_as_setup_does(box, claude, monkeypatch):
    (box.home / ".claude").rename(box.folder / "else [where]")
    assert "Found no past session of Claude Code, Codex" in box.timeaware("learn").said
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(box.folder / "else [where]"))
    assert learn(box)["calls"] == 3


def test_an_agent_with_no_reader_is_named(box):
    assert "It can learn from claude" in box.timeaware("learn", "cursor", code=2).said
    assert "Did you mean claude" in box.timeaware("learn", "cluade", code=2).said


def test_purge_leaves_nothing_of_it_in_a_state_folder_of_the_persons_choice(box, claude):
    box.configure(state_dir=str(box.folder / "kept"))
    learn(box)
    box.timeaware("uninstall", "--purge", "--yes")
    assert not any(path.is_file() for path in (box.folder / "kept").rglob("*"))


@pytest.mark.parametrize("sent", ["claude/Stop", "codex/Stop", "copilot/agentStop"])
def test_the_hook_imports_no_reader(box, sent):
    arguments = sent.split("/")
    command = [sys.executable, "-X", "importtime", *box.hook_command(*arguments)[1:]]
    imported = box.run(command, payload(sent)).err
    assert f"adapters.{arguments[0]}" in imported and "timeaware.learning" not in imported


def test_setup_reads_nothing_unasked_and_learns_with_the_flag(box, claude):
    assert "Learnt" not in box.timeaware("setup", "--yes").said and not rows(box)
    assert "Would learn 3 calls" in box.timeaware("setup", "--dry-run", "--learn").said
    (learnt,) = box.timeaware("setup", "--yes", "--learn", "--json").json["learnt"]["agents"]
    assert learnt["calls"] == len(rows(box)) == 3


def test_setup_for_a_machine_reads_nobodys_sessions(box, claude):
    arguments = "--scope", "system", "--root", box.root, "--yes", "--learn"
    assert "Each user runs: timeaware learn" in box.timeaware("setup", *arguments, code=2).said
    assert not any(box.root.iterdir())


def test_a_period_of_no_length_learns_nothing(box, claude):
    assert learn(box, "--since", "0s")["calls"] == 0
    assert learn(box)["calls"] == 3
