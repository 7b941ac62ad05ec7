"""Sessions in a database. tests/e2e/test_learning_databases.py holds the real agents' own."""

import json
import random
import sqlite3
from contextlib import closing

import pytest

from tests.support.sandbox import MONDAY
from timeaware.install.machine import Machine
from timeaware.learning import playing, run, sources
from timeaware.runtime.base.durations import DAY

from .stored import learn, rows, runs, seconds
from .test_reading import ODD, places

THEN = MONDAY - 3 * DAY
HERMES = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE sessions (id, source, parent_session_id, cwd, started_at, model_config,
        api_call_count DEFAULT 1);
    CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, timestamp, role, content,
        tool_call_id, tool_calls, observed);
"""
OPENCODE = """
    CREATE TABLE project (id, worktree);
    CREATE TABLE session (id, parent_id, directory, time_created, project_id);
    CREATE TABLE session_v2 (id, parent_id, directory, time_created, project_id);
    CREATE TABLE message (id, session_id, time_created, time_updated, data);
    CREATE TABLE part (id, message_id, session_id, data);
    CREATE TABLE session_message (id, session_id, seq, type, time_updated, data);
"""


def database(box, path, tables):
    (box.home / path).parent.mkdir(parents=True)
    connection = sqlite3.connect(box.home / path, isolation_level=None)
    connection.executescript(f"PRAGMA synchronous = OFF; {tables}")
    return closing(connection)


def insert(connection, table, *values):
    written = [json.dumps(each) if isinstance(each, dict | list) else each for each in values]
    connection.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values))})", written)


@pytest.fixture
def hermes(box, monkeypatch):
    monkeypatch.setenv("HERMES_HOME", str(box.home / ".hermes"))  # Windows has another default.
    with database(box, ".hermes/state.db", HERMES) as connection:
        yield connection


def begin(box, hermes, name, source="cli", parent=None, at=THEN):
    insert(hermes, "sessions", name, source, parent, str(box.project), at, None, 1)


def turn(hermes, name, at=THEN, gaps=(1, 2, 40, 3), **result):
    function = {"name": "terminal", "arguments": '{"command": "make test"}'}
    messages = [
        ("user", "go", None, None),
        ("assistant", "", None, [{"id": "c", "type": "function", "function": function}]),
        ("tool", json.dumps({"exit_code": 0, **result}) + "\n\n[Tool loop warning]", "c", None),
        ("assistant", "done", None, None),
    ]
    for gap, message in zip(gaps, messages, strict=True):
        insert(hermes, "messages", None, name, at := at + gap, *message, 0)


def test_a_database_is_read_in_the_middle_of_its_agents_write(box, hermes):
    begin(box, hermes, "s")
    turn(hermes, "s")
    hermes.execute("BEGIN IMMEDIATE")
    turn(hermes, "s", THEN + 100)
    assert learn(box, agent="hermes")["calls"] == 1
    hermes.execute("COMMIT")
    assert (learn(box, agent="hermes")["calls"], runs(box)) == (1, [40, 40])
    assert learn(box, agent="hermes")["files_read"] == 0


def test_a_closed_database_is_left_as_it_was_and_a_damaged_one_is_counted(box, hermes):
    begin(box, hermes, "s")
    turn(hermes, "s")
    hermes.close()
    box.write(".hermes/profiles/work/state.db", "not a database" * 100)

    def files():
        return {path: path.read_bytes() for path in box.home.glob(".hermes/**/state.db*")}

    before, result = files(), learn(box, agent="hermes")
    assert (result["calls"], result["passed_over"]) == (1, {playing.UNREADABLE: 1})
    assert files() == before


def test_an_excluded_platform_is_not_learnt_and_nor_are_its_subagents(box, hermes):
    box.configure(exclude_platforms=["cron"])
    family = ("s", "Cron", None), ("child", "subagent", "s"), ("grandchild", "subagent", "child")
    for place, (name, source, parent) in enumerate(family):
        begin(box, hermes, name, source, parent, THEN + place)
        turn(hermes, name, THEN + place)
    assert learn(box, agent="hermes")["passed_over"] == {run.EXCLUDED: 3}
    assert rows(box, None) == []


def test_the_copies_of_a_branch_and_of_a_compaction_do_not_count(box, hermes):
    begin(box, hermes, "s")
    turn(hermes, "s")
    turn(hermes, "s")  # The copies keep their times.
    turn(hermes, "s", THEN + 100, gaps=[1e-6] * 4)
    begin(box, hermes, "branch", parent="s", at=THEN + 200)
    turn(hermes, "branch", THEN + 200, gaps=[0.2] * 4)
    turn(hermes, "branch", THEN + 300, gaps=(1, 2, 50, 3))
    learn(box, agent="hermes")
    assert (runs(box), len(rows(box)), len(rows(box, "prompt"))) == ([40, 50], 2, 2)


@pytest.mark.parametrize(
    ("how", "outcome"),
    [
        ({"approval": "It was approved."}, "ok"),
        ({"status": "blocked", "error": "BLOCKED: User denied this command."}, "interrupted"),
        ({"gaps": (1, 60, 0.003, 0.003)}, "ok"),  # The whole turn was stored at its end.
    ],
)
def test_a_time_that_may_not_be_the_commands_is_no_run(box, hermes, how, outcome):
    begin(box, hermes, "s")
    turn(hermes, "s", **how)
    learn(box, agent="hermes")
    assert (seconds(box), runs(box), rows(box)[0]["outcome"]) == ([None], [], outcome)


def opencode_rows():
    at = 1000 * THEN
    state = {
        "input": {"command": "make test"},
        "metadata": {"exit": 0},
        "output": "",
        "content": [],
    }
    use = {"type": "tool", "id": "c", "callID": "c", "tool": "bash", "name": "shell"}
    use |= {"time": {"ran": at, "completed": at + 40_000}}
    use |= {"state": state | {"time": {"start": at, "end": at + 40_000}}}
    reply = {"role": "assistant", "time": {"created": at}, "content": [use], "finish": "stop"}
    return reply | {"metadata": {"jobID": "j", "source": "shell"}, "text": "", "error": {}}


def write_opencode(connection, folder, reply):
    use = (isinstance(reply["content"], list) and reply["content"][:1]) or [{}]
    for table in "session", "session_v2", "message", "part", "session_message":
        connection.execute(f"DELETE FROM {table}")
    insert(connection, "session", "one", None, str(folder), 0, "p")
    insert(connection, "message", "m", "one", 0, 1000 * THEN, reply)
    insert(connection, "part", "p", "m", "one", json.dumps(use[0]))
    insert(connection, "session_v2", "two", None, str(folder), 0, "p")
    for kind in "assistant", "synthetic", "idle":
        insert(connection, "session_message", kind, "two", 0, kind, 1000 * THEN, reply)


@pytest.fixture
def opencode(box):
    with database(box, ".local/share/opencode/opencode.db", OPENCODE) as connection:
        yield connection


def test_a_command_of_opencode_with_no_true_start_is_no_run(box, opencode):
    write_opencode(opencode, box.project, opencode_rows())
    learn(box, agent="opencode")
    assert (set(seconds(box)), runs(box)) == ({None}, [])


def test_opencode_records_the_repository_of_a_removed_folder(box, opencode):
    write_opencode(opencode, box.home / "anywhere", opencode_rows())
    insert(opencode, "project", "p", str(box.project))
    learn(box, agent="opencode")
    states = (json.loads(path.read_text()) for path in box.state.glob("sessions/*.json"))
    assert {state["repository"] for state in states} == {str(box.project)}


def test_no_value_of_another_shape_stops_the_reading(box, opencode):
    reply, chance = opencode_rows(), random.Random(1)
    write_opencode(opencode, box.project, reply)
    found = sources.transcripts("opencode", Machine.current())
    screen = playing.screen_for("opencode", str(box.install))
    assert [len(playing.read(each, screen).sessions) for each in found] == [1, 1]
    for holder, key in places(reply):
        kept = holder[key]
        for holder[key] in chance.sample(ODD, 4):
            write_opencode(opencode, box.project, reply)
            for each in found:
                assert playing.UNREADABLE not in playing.read(each, screen).passed_over
        holder[key] = kept
