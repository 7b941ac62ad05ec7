"""A purge leaves what a later release stored, and deletes what is only damaged."""

import gzip

import pytest

from tests.runtime.claude_session import ClaudeSession

NEWER = b'{"v": 9, "kind": "call"}\n'
SESSION = "sessions/claude-0123456789ab"
RECORDS = {
    f"{SESSION}.jsonl": b'{"v": 1}\n' + NEWER,
    f"{SESSION}.jsonl.gz": gzip.compress(NEWER),
    f"{SESSION}.json": NEWER,
    "projects/0123456789ab/task-0123456789ab.json": NEWER,
    "projects/0123456789ab/edits.json": NEWER,
    "deadline.json": NEWER,
    "recent.json": NEWER,
    "upkeep": NEWER,
}


@pytest.fixture(autouse=True)
def used(box):
    box.timeaware("setup", "claude", "--yes")
    ClaudeSession(box).run("make test", took=50)


@pytest.mark.parametrize("name", [*RECORDS, "backup"])
def test_a_purge_beside_a_later_releases_record_changes_nothing_and_says_why(box, name):
    path = box.records / "backups/later.json" if name == "backup" else box.state / name
    box.write(path, RECORDS.get(name, NEWER))
    before = box.tree()
    said = box.timeaware("uninstall", "--purge", "--yes", code=1).said
    assert "newer timeaware" in said and path.name in said and box.tree() == before


def test_a_plain_uninstall_still_works_beside_a_newer_ledger(box):
    ledger = box.write(box.state / f"{SESSION}.jsonl", NEWER)
    box.timeaware("uninstall", "--yes")
    assert ledger.read_bytes() == NEWER and not box.launcher.exists()


def test_a_purge_deletes_damaged_records(box):
    for name in RECORDS:
        box.write(box.state / name, b"\xff{")
    box.timeaware("uninstall", "--purge", "--yes")
    assert not box.state.exists()
