"""`durations --erase` blanks a word that slipped through, in all that is stored and for good."""

import gzip

import pytest

from tests.learning import stored, transcripts
from tests.runtime.claude_session import ClaudeSession, begun
from tests.support.sandbox import MONDAY
from timeaware.runtime.store import sessions

WORD = "Zq9word"


@pytest.fixture(autouse=True)
def monday(monkeypatch):
    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY))


def holders(box):
    files = [path for path in box.state.rglob("*") if path.is_file()]
    read = {
        p: gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in files
    }
    return {path.suffix for path, content in read.items() if WORD.encode() in content}


@pytest.mark.parametrize("name", [[WORD], ["mvn", WORD]])
def test_the_name_goes_everywhere_and_rows_keep_their_times(box, name):
    box.configure(debug=True)
    first = begun(box, "first")
    for command in f"mvn {WORD}", f"mvn {WORD}", "make test":
        first.run(command, 100, took=90)
    sessions.newest_first(str(box.state))[0][1].ledger.compress()
    second = ClaudeSession(box, "second", now=first.now)
    assert WORD in second.prompt(1)
    job = {"tool_input": {"command": f"mvn {WORD}"}, "tool_response": {"backgroundTaskId": "j"}}
    second.send("PostToolUse", 1, **job)
    before = first.calls()
    assert holders(box) == {".json", ".jsonl", ".gz", ".log"}

    assert "Erased that name" in box.timeaware("durations", "--erase", *name).out

    assert not holders(box)
    after = first.calls()
    assert [row["task"] for row in after] == [None, None, "make test"]
    for field in "started_at", "finished_at", "duration_ms", "outcome":
        assert [row[field] for row in after] == [row[field] for row in before]
    assert [each["task"] for each in box.timeaware("durations", "--json").json["tasks"]] == [
        "make test"
    ]
    second.prompt(200, "<task-notification><task-id>j</task-id><status>completed</status>")
    second.run(f"mvn {WORD}", 100, took=90)
    assert [row["outcome"] for row in second.calls()] == ["ok", "ok"] and not holders(box)


def test_learn_does_not_bring_it_back(box):
    past = transcripts.Claude(box)
    past.turn(f"./{WORD}")
    stored.learn(box)
    box.timeaware("durations", "--erase", WORD)
    past.turn(f"make {WORD}")
    stored.forget_what_was_read(box)
    assert stored.learn(box)["calls"] == 1
    assert not holders(box) and stored.seconds(box) == [100, 100]


@pytest.mark.parametrize("title", [f"fix {WORD}, then ship", f"login ({WORD})", f"Ask {WORD}."])
def test_a_sessions_name_does_not_bring_it_back(box, title):
    prompt = {"kind": "prompt", "session": "s", "title": title}
    box.hook("shim", "pi", stdin={**prompt, "id": "a"})
    assert holders(box)
    box.timeaware("durations", "--erase", WORD)
    box.hook("shim", "pi", stdin={**prompt, "id": "b"})
    assert not holders(box)


def test_the_name_goes_from_the_paths_of_edited_files_and_stays_out(box):
    session, paths = begun(box), [f"{WORD}/plan.md", "other.md"]
    for path in paths:
        box.write(box.project / path, "a plan")
        session.use("Write", path)
    box.timeaware("durations", "--erase", WORD)
    assert not holders(box)
    session.use("Write", paths[0])
    assert not holders(box) and len(session.calls()) == 3
    assert "other.md" in next(box.state.glob("projects/*/edits.json")).read_text()


def test_only_whole_words_are_erased(box):
    session = begun(box)
    for command in "npm run test:unit", "make test", "pytest":
        session.run(command, 100, took=90)
    box.timeaware("durations", "--erase", "test")
    assert [row["task"] for row in session.calls()] == ["npm run test:unit", None, "pytest"]


def test_a_ledger_that_cannot_be_read_is_named(box):
    begun(box).run(f"mvn {WORD}")
    (ledger,) = box.state.glob("sessions/*.jsonl")
    ledger.with_suffix(".jsonl.gz").write_bytes(b"damaged")
    assert "may still be here" in box.timeaware("durations", "--erase", WORD, code=1).err
