"""Sessions that the hook never ran in. tests/e2e/test_silence.py has the real agents' records."""

import json
import os
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from tests.learning.transcripts import Claude, Transcript
from tests.support.plugin import Plugin
from tests.support.sandbox import payload, posix_only
from timeaware.install.agents import manifest
from timeaware.learning import databases
from timeaware.runtime.base.clock import utc

pytestmark = posix_only
HOUR = 3600
NOW = time.time()
HERMES_TABLE = "CREATE TABLE sessions (id, started_at, cwd, parent_session_id, api_call_count)"
OPENCODE_TABLES = """
    CREATE TABLE session (id, time_created, directory, parent_id);
    CREATE TABLE message (id, session_id, data);
    CREATE TABLE part (message_id, data);
    CREATE TABLE session_v2 (id, time_created, directory, parent_id);
    CREATE TABLE session_message (session_id, type, data);
"""


def age(box, hours=10):
    """Everything so far happened that long ago."""
    for path in [*box.home.rglob("*"), *box.project.rglob("*")]:
        os.utime(path, (NOW - hours * HOUR,) * 2)


def set_up(box, *words):
    box.timeaware("setup", *words, "--yes")
    age(box)


def prompt(box, hours_ago=2, name="s", folder=None):
    Claude(box, name, folder, now=NOW - hours_ago * HOUR).prompt()


def run_hook(box, hours_ago, **environ):
    sent = payload("claude/Stop", session_id="another", cwd=str(box.project))
    box.hook("claude", stdin=sent, at=NOW - hours_ago * HOUR, **environ)


def is_silent(box, agent="claude"):
    """Doctor and the bare command must agree."""
    doctor, bare = box.timeaware("doctor", agent, code=None), box.timeaware()
    found = "never ran in" in doctor.said
    assert found == ("never ran in" in bare.said) == ("Next: timeaware doctor" in bare.said)
    assert doctor.code == 3 or not found
    return found


def database(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    opened = sqlite3.connect(path, isolation_level=None)
    opened.executescript(f"PRAGMA journal_mode = WAL; {script}")
    return closing(opened)


def test_only_a_later_run_of_the_hook_clears_it(box):
    set_up(box, "claude")
    run_hook(box, hours_ago=3)
    assert not is_silent(box)
    prompt(box)
    assert is_silent(box)
    assert "Claude Code's newest session, which began" in box.timeaware("doctor", code=3).said
    box.timeaware("setup", "claude", "--yes")  # It has nothing to change.
    assert is_silent(box)
    run_hook(box, hours_ago=1)
    assert not is_silent(box)


def test_a_setup_that_mends_the_install_starts_afresh(box):
    set_up(box, "claude")
    box.write(".claude/settings.json", {})
    prompt(box)
    box.timeaware("setup", "claude", "--yes")
    assert not is_silent(box)


@pytest.mark.parametrize("setting", ["ENABLED", "LEDGER"])
def test_a_hook_that_recorded_nothing_still_ran(box, setting):
    set_up(box, "claude")
    prompt(box)
    run_hook(box, hours_ago=1, **{f"TIMEAWARE_{setting}": "false"})
    shutil.rmtree(box.state / "sessions", ignore_errors=True)  # as retention does in time
    assert not is_silent(box)


def test_an_excluded_platform_raises_no_alarm(box):
    box.configure(exclude_platforms=["cron"])
    set_up(box, "hermes")
    with database(box.home / ".hermes/state.db", HERMES_TABLE) as hermes:
        hermes.execute("INSERT INTO sessions VALUES ('s', ?, NULL, NULL, 1)", [NOW - HOUR])
    assert is_silent(box, "hermes")
    sent = {"v": 1, "kind": "prompt", "session": "s", "platform": "cron"}
    box.hook("shim", "hermes", stdin=sent, at=NOW - HOUR + 1)
    assert not (box.state / "sessions").exists() and not is_silent(box, "hermes")


@pytest.mark.parametrize(
    "file", ["my home/.config/timeaware/config.json", "project/.timeaware.json"]
)
def test_a_slip_in_the_settings_is_no_silence_even_once_it_is_mended(box, file):
    box.write(box.folder / file, {"enabled": "flase"})
    set_up(box, "claude")
    prompt(box)
    run_hook(box, hours_ago=1)
    assert not is_silent(box)
    box.write(box.folder / file, {"enabled": True})
    assert not is_silent(box)


def test_sessions_that_show_nothing(box):
    set_up(box, "claude")
    Claude(box, "resumed", now=NOW - 20 * HOUR).prompt()
    Claude(box, "resumed", now=NOW - HOUR).prompt()
    Claude(box, "unprompted", now=NOW - HOUR).prompt("<command-name>/model</command-name>")
    prompt(box, hours_ago=-5, name="by a wrong clock")
    box.write(".claude/projects/project/damaged.jsonl", b'\xff\n[]\n{"timestamp": 3}\n{"type": "us')
    (box.home / ".claude/projects/project/folder.jsonl").mkdir()
    assert not is_silent(box)
    prompt(box)
    assert is_silent(box)


def test_the_skill_alone_has_no_hook_to_miss(box):
    set_up(box, "claude", "--skill-only")
    prompt(box)
    assert not is_silent(box)


def test_project_scope_answers_only_for_sessions_in_the_project(box):
    box.git("init")
    (box.home / ".claude").mkdir()
    set_up(box, "claude", "--scope", "project")
    (box.project / "other/.git").mkdir(parents=True)
    prompt(box, name="elsewhere", folder=f"{box.project}-2")
    prompt(box, name="another checkout", folder=box.project / "other")
    assert not is_silent(box)
    prompt(box, hours_ago=3, folder=box.project / "web")
    assert is_silent(box)


def test_claude_codes_plugin_is_held_to_its_sessions_too(box):
    plugin = Plugin(box)
    age(box)
    prompt(box)
    assert is_silent(box)
    plugin.register()  # Switched on again, after that session.
    assert not is_silent(box)


def test_a_fork_of_pi_counts_only_with_a_prompt_of_its_own(box):
    set_up(box, "pi")
    log = Transcript(box.home / ".pi/agent/sessions/project/s.jsonl", NOW - HOUR)
    log.write({"type": "session", "id": "s"})
    said = {"type": "message", "message": {"role": "user"}}
    log.write({**said, "timestamp": utc(NOW - 2 * HOUR)})
    assert not is_silent(box, "pi")
    log.write(said, after=5)
    assert is_silent(box, "pi")


@pytest.mark.parametrize("version", [1, 2])
def test_opencodes_subagents_forks_and_shell_commands_are_no_prompts(box, version):
    set_up(box, "opencode")
    began = (NOW - HOUR) * 1000
    with database(box.home / ".local/share/opencode/opencode.db", OPENCODE_TABLES) as opencode:

        def add(name, parent=None, at=began + 5, is_typed=True):
            table = "session" if version == 1 else "session_v2"
            message = json.dumps({"role": "user", "time": {"created": at}})
            part = json.dumps({"type": "text", "synthetic": not is_typed})
            kind = "user" if is_typed else "shell"
            opencode.execute(f"INSERT INTO {table} VALUES (?, ?, '', ?)", [name, began, parent])
            opencode.execute("INSERT INTO message VALUES (?, ?, ?)", [name, name, message])
            opencode.execute("INSERT INTO part VALUES (?, ?)", [name, part])
            opencode.execute("INSERT INTO session_message VALUES (?, ?, ?)", [name, kind, message])

        add("subagent", parent="old")
        add("fork", at=began - 5)
        add("shell", is_typed=False)
        assert not is_silent(box, "opencode")
        add("prompted")
        assert is_silent(box, "opencode")


def test_a_database_is_read_beside_a_writer_and_left_as_it_was(box):
    path = box.home / "odd ?#% name/state.db"
    with database(path, "CREATE TABLE t (n); INSERT INTO t VALUES (1)") as writer:
        writer.execute("BEGIN IMMEDIATE")
        writer.execute("INSERT INTO t VALUES (2)")
        with databases.opened(path) as reader:
            assert reader.execute("SELECT n FROM t").fetchall() == [(1,)]
            writer.execute("COMMIT")
    before = box.tree(path.parent)
    with databases.opened(path) as reader:
        assert reader.execute("SELECT n FROM t").fetchall() == [(1,), (2,)]
    assert box.tree(path.parent) == before
    with database(path, "SELECT 1"):
        pass  # The last writer to close takes the log away.
    with databases.opened(path) as reader, pytest.raises(sqlite3.OperationalError):
        reader.execute("DELETE FROM t")
    assert os.listdir(path.parent) == ["state.db"]


@pytest.mark.parametrize("script", [None, "CREATE TABLE sessions (renamed)"])
def test_a_database_that_cannot_be_read_is_a_warning(box, script):
    set_up(box, "hermes")
    path = box.write(".hermes/state.db", "" if script else "not a database" * 100)
    if script:
        with database(path, script):
            pass
    assert "state.db: cannot be read" in box.timeaware("doctor", "hermes").said
    assert not is_silent(box, "hermes")


def test_an_untested_major_version_is_named_and_is_not_summed_up_as_no_problem(box):
    set_up(box, "claude")
    run_hook(box, hours_ago=1)
    major = int(manifest.load("claude").tested.partition(".")[0])
    box.program("claude", f"echo {major}.99.0")
    assert box.timeaware("doctor", "claude").said.endswith("Found no problem.")
    box.program("claude", f"echo {major + 1}.0.0")
    said = box.timeaware("doctor", "claude").said
    assert f"Claude Code {major + 1}.0.0 is a major version" in said
    assert said.endswith("Found 1 warning.")


def test_a_skipped_live_check_exits_0_and_is_not_summed_up_as_no_problem(box):
    set_up(box, "claude")
    run_hook(box, hours_ago=1)
    said = box.timeaware("doctor", "claude", "--live").said
    assert "no problem" not in said and "The live check was skipped for Claude Code" in said
