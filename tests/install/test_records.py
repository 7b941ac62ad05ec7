"""Damaged records and odd surroundings give no traceback and no false exit code."""

import json
import os
import sys

import pytest

from tests.support.sandbox import posix_only
from timeaware.runtime.settings import LARGEST_FILE

from .places import Place

ODD_VALUES = (None, -1, "relative", "/a\0b", "/\ud800", [None], {"/a": {"5": 1}})
RECORDS = ("receipts/*.json", "backups/*.json", "folders.json", "users/*/*")


@pytest.mark.sweep
@pytest.mark.parametrize("pattern", RECORDS)
def test_a_record_with_an_odd_field_stops_no_command(box, pattern):
    place = Place(box, "claude").seed()
    (config,) = place.configs()
    original = config.read_bytes()
    place.setup()
    (path,) = [*box.records.glob(pattern), *box.install.glob(pattern)]
    saved = json.loads(path.read_bytes())
    damaged = [{**saved, name: value} for name in saved for value in ODD_VALUES]
    for record in [*damaged, [], "", {"v": 2}]:
        path.write_text(json.dumps(record))
        box.timeaware("backups")
        assert place.state() in ("current", "outdated")
        place.uninstall("--dry-run")
    place.uninstall()
    assert config.read_bytes() == original


def test_a_backup_with_no_path_is_not_listed(box):
    Place(box, "claude").seed().setup()
    (path,) = box.records.glob("backups/*.json")
    box.write(path, {**json.loads(path.read_bytes()), "path": None})
    assert box.timeaware("backups", "--json").json["backups"] == []
    assert "no backups match" in box.timeaware("restore", path.stem, "--yes", code=2).said


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_home_whose_name_is_not_utf8(box):
    box.move_home(os.fsdecode(b"caf\xe9"))
    box.write(".claude/settings.json", "{}")
    original = box.tree(box.home)
    assert "not UTF-8" in box.spawn("setup", "claude", "codex", "pi", "--trust", "--yes").said
    assert "answers a test prompt" in box.spawn("doctor", "claude").said
    for words in ["status", "claude"], ["backups"], ["uninstall", "--dry-run", "--json"]:
        box.spawn(*words)
    box.spawn("uninstall", "--purge", "--yes")
    assert box.tree(box.home) == original


@posix_only
def test_a_working_folder_that_is_gone(box):
    box.project.rmdir()
    box.timeaware("setup", "claude", "--yes")
    box.timeaware("doctor")
    assert "is gone" in box.timeaware("setup", "claude", "--scope", "project", code=2).said
    box.timeaware("uninstall", "--yes")


@pytest.mark.skipif(sys.platform != "linux", reason="needs setpriv")
def test_a_working_folder_that_cannot_be_read(box):
    # Without these capabilities, root is held to a folder's mode like anyone.
    plain_user = ["setpriv", "--bounding-set=-all"] if os.getuid() == 0 else []
    box.project.chmod(0)
    box.run([*plain_user, "ls"], code=2)
    for words in ["setup", "claude", "--yes"], ["status"], ["doctor"], ["uninstall", "--yes"]:
        box.run([*plain_user, *box.command(*words)])
    refused = box.command("setup", "claude", "--scope", "project", "--yes")
    assert "Permission denied" in box.run([*plain_user, *refused], code=1).said
    box.project.chmod(0o755)


def test_a_policy_on_stdin_over_the_limit_is_refused(box):
    policy = b'agents = ["pi"]\n#' + b"x" * LARGEST_FILE
    assert "8 MiB" in box.spawn("setup", "--policy", "-", "--yes", stdin=policy, code=2).said
    assert list(box.home.iterdir()) == []
