from pathlib import Path

from tests.support.sandbox import WINDOWS


def listed(box):
    return box.timeaware("backups", "--json").json["backups"]


def test_restore_shows_a_diff_with_no_values_and_backs_up_what_it_replaces(box):
    path = box.write(".claude/settings.json", {"env": {"API_KEY": "hunter2"}, "list": ["hunter2"]})
    original = path.read_bytes()
    for _ in range(2):
        box.timeaware("setup", "claude", "--yes")
    (backup,) = listed(box)
    assert WINDOWS or Path(backup["copy"]).stat().st_mode & 0o777 == 0o600
    assert backup["id"] in box.timeaware("backups").out
    path.write_bytes(edited := path.read_bytes().replace(b"hunter2", b"hunter3"))

    diff = box.timeaware("restore", backup["id"], "--dry-run").out
    assert '+    "API_KEY": ...' in diff and "hunter" not in diff
    box.timeaware("restore", backup["id"], code=2)
    assert path.read_bytes() == edited

    box.timeaware("restore", backup["id"], "--yes")
    box.timeaware("restore", backup["id"], "--yes")
    assert path.read_bytes() == original
    assert [Path(backup["copy"]).read_bytes() for backup in listed(box)] == [edited, original]


def test_a_deleted_file_can_be_restored(box):
    path = box.write(".claude/settings.json", "{}")
    box.timeaware("setup", "claude", "--yes")
    path.unlink()
    box.timeaware("restore", listed(box)[0]["id"], "--yes")
    assert path.read_text() == "{}"
