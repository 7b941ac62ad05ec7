"""A home can be copied, moved or made from /etc/skel, whichever release set it up."""

import os
import shutil

import pytest

from tests import homes
from tests.support.sandbox import posix_only

from .places import Place

pytestmark = posix_only
USER = ["claude", "codex", "hermes", "openclaw", "--yes"]
PROJECT = ["codex", "pi", "--scope", "project", "--yes"]


def contents(box, home):
    tree = box.tree(home, without_records=True)
    return {path.relative_to(home): found for path, found in tree.items()}


@pytest.fixture(params=["this", "released"])
def original(request, box, monkeypatch):
    """Sets up a home with a project in it, and gives what it held before."""
    box.write(".claude/settings.json", '{"hooks": {}}')
    box.write(".codex/config.toml", "hooks = {}\n")
    monkeypatch.chdir(box.write("work/README", "").parent)
    before = contents(box, box.home)
    if request.param == "released":
        homes.first_setup(box, "a project in the home").unpack()
    else:
        for flags in USER, PROJECT:
            box.timeaware("setup", *flags, "--trust")
    return before


def go_to_a_copy(box, monkeypatch):
    first = box.home
    shutil.copytree(first, box.folder / "second", symlinks=True)
    box.move_home("second")
    monkeypatch.chdir(box.home / "work")
    return first


def uninstall(box):
    box.timeaware("uninstall", *PROJECT)
    box.timeaware("uninstall", *USER)


def test_uninstall_in_a_copy_leaves_the_first_home_alone(box, monkeypatch, original):
    first = go_to_a_copy(box, monkeypatch)
    untouched = box.tree(first)
    uninstall(box)
    assert contents(box, box.home) == original
    backups = box.timeaware("backups", "--json").json["backups"]
    assert backups and all(backup["path"].startswith(str(box.home)) for backup in backups)
    box.timeaware("restore", backups[-1]["id"], "--yes")
    box.timeaware("uninstall", "--purge", "--yes")
    assert box.tree(first) == untouched


def test_setup_in_a_moved_home_leaves_no_word_of_the_old_one(box, monkeypatch, original):
    first = go_to_a_copy(box, monkeypatch)
    shutil.rmtree(first)
    for flags in USER, PROJECT:
        box.timeaware("setup", *flags, "--trust")
    assert Place(box, "codex").state() == Place(box, "codex", "project").state() == "current"
    for path in filter(os.path.isfile, box.home.rglob("*")):
        # A backup is a config as it was, and bytecode names its source only for tracebacks.
        assert path.suffix in (".bak", ".pyc") or bytes(first) not in path.read_bytes(), path
    uninstall(box)
    assert contents(box, box.home) == original and not first.exists()


def test_only_codexs_trust_names_the_home(box):
    python = box.program(box.home / "bin/python", f'exec {box.python} "$@"')
    box.write(".claude/settings.json", "{}")
    box.timeaware("setup", *USER, "--trust", "--python", python)
    files = filter(os.path.isfile, box.home.rglob("*"))
    naming = [path for path in files if bytes(box.home) in path.read_bytes()]
    assert {path.name for path in naming} == {"config.toml", "codex.user.json"}
