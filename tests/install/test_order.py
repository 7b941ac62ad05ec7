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
