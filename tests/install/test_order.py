"""The order of the writes, which makes it safe to stop after any of them."""

import errno
import os
from pathlib import Path

import pytest

from .places import Place


@pytest.fixture
def written(monkeypatch):
    """Every file that is replaced or deleted, in order."""
    paths = []

    def noting(real):
        def write(*arguments):
            real(*arguments)
            paths.append(Path(arguments[-1]))

        return write

    monkeypatch.setattr(os, "replace", noting(os.replace))
    monkeypatch.setattr(os, "unlink", noting(os.unlink))
    return paths


def test_setup_writes_what_is_named_before_what_names_it(box, written):
    place = Place(box, "openclaw").seed()
    place.setup()
    runtime = max(index for index, path in enumerate(written) if "runtime-" in str(path))
    names = [path.name for path in written]
    order = ["timeaware-hook", "openclaw.plugin.json", "index.mjs", "openclaw.json"]
    assert [name for name in names[runtime:] if name in order] == order


def test_uninstall_goes_the_other_way(box, written):
    place = Place(box, "openclaw").seed()
    place.setup()
    written.clear()
    place.uninstall()
    runtime = min(index for index, path in enumerate(written) if "runtime-" in str(path))
    names = [path.name for path in written]
    order = ["openclaw.json", "index.mjs", "openclaw.plugin.json", "timeaware-hook"]
    assert [name for name in names[:runtime] if name in order] == order


@pytest.mark.parametrize("verb", ["setup", "uninstall"])
def test_a_config_and_its_backup_reach_the_disk_before_they_are_renamed(box, monkeypatch, verb):
    place = Place(box, "claude").seed()
    if verb == "uninstall":
        place.setup()
    synced, was_synced, replace = [], {}, os.replace

    def identity(found):
        return found.st_ino, found.st_size

    def noting(source, destination):
        was_synced[Path(destination)] = synced[-1:] == [identity(os.stat(source))]
        synced.clear()
        replace(source, destination)

    monkeypatch.setattr(os, "fsync", lambda file: synced.append(identity(os.fstat(file))))
    monkeypatch.setattr(os, "replace", noting)
    getattr(place, verb)()
    assert was_synced[place.folder / "settings.json"]
    assert [was for path, was in was_synced.items() if path.suffix == ".bak"] == [True]


def test_an_agent_that_cannot_be_unwired_keeps_its_runtime(box, monkeypatch):
    place = Place(box, "claude").seed()
    place.setup()
    installed, replace = box.tree(box.install), os.replace

    def failing(source, destination):
        if Path(destination).name == "settings.json":
            raise OSError(errno.EIO, "Input/output error")
        replace(source, destination)

    monkeypatch.setattr(os, "replace", failing)
    assert "Input/output error" in place.uninstall(code=1).said
    assert place.entries() and box.tree(box.install) == installed
